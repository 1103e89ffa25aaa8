-- A brief that waits for a person. Its text goes when it ends: a confirmed one lives on in its task.
create table draft (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,
  id uuid not null default gen_random_uuid(),  -- by which retention names it
  state text not null,
  revision integer not null,
  objective text not null,
  brief text not null,
  task_number integer,
  person_id uuid not null,  -- for whom it was drafted
  bot text,                 -- the lead bot that drafted it,
  conversation_id uuid,     -- and where
  created_at timestamptz not null,
  updated_at timestamptz not null,
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id) references team,
  foreign key (organisation_id, person_id) references person
);
create index on draft (organisation_id, team_id, person_id) where state = 'OPEN';
create index on draft (organisation_id, conversation_id);
call keep_tenants_apart('draft', 'select, insert, update');

-- A choice among options, as people read it. Its entries are in its task's chain, and its texts are
-- emptied when any text of that task is erased.
create table decision (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,       -- its id is DEC-number
  task_number integer not null,
  source text not null,          -- TASK or QUESTION
  state text not null,           -- OPEN, DECIDED or WITHDRAWN
  question text not null,
  options text not null,         -- a JSON list
  advice_task integer,           -- in which the decide bot weighs a question
  note text not null default '', -- why it waits for a person
  bot text,                      -- the decide bot, once it has advised
  advised integer,               -- the option that it picked, from 1
  reason text not null default '',
  risk text not null default '',
  reversible boolean,
  chosen integer,                -- null for an answer in a person's own words
  answer text not null default '',  -- what was decided, in words
  decided_by text,               -- an actor
  created_at timestamptz not null,
  updated_at timestamptz not null,
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id) references team
);
create index on decision (organisation_id, team_id, task_number);
create unique index on decision (organisation_id, team_id, task_number) where state = 'OPEN';
create index on decision (organisation_id, team_id, advice_task) where advice_task is not null;
call keep_tenants_apart('decision', 'select, insert, update');
