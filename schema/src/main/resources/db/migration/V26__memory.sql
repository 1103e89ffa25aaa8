-- A team's knowledge pages, to list and number them. Their versions are entries of the ledger.
create table knowledge_page (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,
  title text not null,
  data_class text not null,
  retired boolean not null,
  changed_at timestamptz not null,
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('knowledge_page', 'select, insert, update');

-- What bots propose to remember. A row goes when a person decides on it.
create table memory_proposal (
  organisation_id uuid not null,
  team_id uuid not null,
  id text not null,
  proposal text not null,  -- as JSON
  task text,
  person_id uuid not null,  -- for whom the bot worked
  proposed_at timestamptz not null,
  primary key (organisation_id, team_id, id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('memory_proposal', 'select, insert, delete');

-- What can be found: a copy of each page, decision, task and receipt, numbered as they changed.
create table memory_item (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,
  id text not null,
  kind text not null,
  item text not null,   -- as JSON
  terms text not null,  -- those that it is filed under, one a line
  primary key (number, organisation_id, team_id)
);
-- Neither key begins with the team: a plan made while the table was small could then take the
-- wrong one, and read a team's every item to find one.
create unique index on memory_item (id, kind, organisation_id, team_id);
call keep_tenants_apart('memory_item', 'select, insert, delete');

-- How many numbers a team's items have used.
create table memory_count (
  organisation_id uuid not null,
  team_id uuid not null,
  used integer not null,
  primary key (organisation_id, team_id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('memory_count', 'select, insert, update');

-- Which of the 1,024 items from number 1024 * block on have a term: a word, a path or a link.
-- Row-level security rules out the operators of a GIN index, but not those of this key.
create table memory_term (
  organisation_id uuid not null,
  team_id uuid not null,
  term text collate "C" not null,
  block integer not null,
  items bit(1024) not null,
  primary key (organisation_id, team_id, term, block)
);
call keep_tenants_apart('memory_term', 'select, insert, update, delete');

-- The files that a task's last commit changes, for its receipt.
create table task_files (
  organisation_id uuid not null,
  task_id uuid not null,
  paths text[] not null,
  primary key (organisation_id, task_id),
  foreign key (organisation_id, task_id) references task
);
call keep_tenants_apart('task_files', 'select, insert, update, delete');

-- The items in a bot's extract. A step that starts again gets the same ones, and an erasure
-- finds the prompts that quote an item.
create table memory_given (
  organisation_id uuid not null,
  team_id uuid not null,
  task_id uuid not null,
  turn integer not null,
  step text not null,
  ids text[] not null,
  primary key (organisation_id, task_id, turn, step),
  foreign key (organisation_id, task_id) references task
);
call keep_tenants_apart('memory_given', 'select, insert');
