-- Packs and policies as they were when a task was submitted, by the SHA-256 that the ledger records.
create table frozen (
  organisation_id uuid not null,
  team_id uuid not null,
  digest text not null,
  content text not null,
  primary key (organisation_id, team_id, digest),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('frozen', 'select, insert');

create table task (
  organisation_id uuid not null,
  team_id uuid not null,
  id uuid not null,
  number integer not null,
  repository text not null,
  owner_id uuid,  -- the team whose repository it is, if that is another
  grant_id text,  -- in that team's ledger
  brief text not null,
  brief_class text not null,
  objective text not null,
  paths text not null,     -- a JSON list
  pack text not null,
  policy text not null,
  progress text not null,  -- the flow's state, as JSON
  state text not null,     -- a copy from progress, to filter by
  activity text,           -- what the job of this turn has to do
  turn integer not null,
  attempts integer not null,  -- how often that job has started
  erased boolean not null default false,  -- whether its working texts are gone
  submitted_by uuid not null,
  created_at timestamptz not null,
  updated_at timestamptz not null,
  primary key (organisation_id, id),
  unique (organisation_id, team_id, number),
  foreign key (organisation_id, team_id, pack) references frozen,
  foreign key (organisation_id, team_id, policy) references frozen,
  foreign key (organisation_id, submitted_by) references person
);
create index on task (organisation_id, team_id, state, number);
call keep_tenants_apart('task', 'select, insert, update');

create table repository_check (
  organisation_id uuid not null,
  team_id uuid not null,
  id uuid not null,
  repository text not null,
  state text not null,
  reason text not null,
  commit_id text,
  primary key (organisation_id, id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('repository_check', 'select, insert, update');

-- Below, an owner is a task or a repository check.

-- The one job that may act for an owner. A job whose token is gone is fenced off.
create table lease (
  organisation_id uuid not null references organisation,
  owner_id uuid not null,
  token uuid not null,
  primary key (organisation_id, owner_id)
);
call keep_tenants_apart('lease', 'select, insert, update, delete');

create table run (
  organisation_id uuid not null,
  team_id uuid not null,
  owner_id uuid not null,
  id uuid not null,
  kind text not null,
  bot text,
  harness text,
  model text,
  commit_id text not null,
  status text not null,
  exit_code integer,
  detail text not null,
  notes text not null,  -- a JSON list
  hosts text not null,  -- a JSON list
  tokens bigint not null,
  started_at timestamptz not null,
  ended_at timestamptz,
  primary key (organisation_id, id),
  foreign key (organisation_id, team_id) references team
);
create index on run (organisation_id, owner_id, started_at);
call keep_tenants_apart('run', 'select, insert, update');

create table run_output (
  organisation_id uuid not null,
  owner_id uuid not null,
  position bigint not null,
  run_id uuid not null,
  content text not null,
  primary key (organisation_id, owner_id, position),
  foreign key (organisation_id, run_id) references run
);
call keep_tenants_apart('run_output', 'select, insert, delete');

create table model_call (
  organisation_id uuid not null,
  team_id uuid not null,
  id uuid not null,
  owner_id uuid not null,
  run_id uuid not null,
  bot text not null,
  model text not null,
  tokens bigint not null,  -- like cost, the reservation until the call is settled
  cost numeric not null,
  settled boolean not null default false,
  reported boolean not null default false,  -- whether the figures are the provider's
  made_at timestamptz not null,
  primary key (organisation_id, id),
  foreign key (organisation_id, run_id) references run
);
create index on model_call (organisation_id, team_id, made_at);
create index on model_call (organisation_id, owner_id);
create index on model_call (organisation_id, run_id);
create index on model_call (organisation_id, made_at);
call keep_tenants_apart('model_call', 'select, insert, update');

create table organisation_budget (
  organisation_id uuid primary key references organisation,
  budget text not null  -- as JSON
);
call keep_tenants_apart('organisation_budget', 'select, insert, update');

-- Commits that are on no remote. Each has a pack of what its parents lack, in chunks.
create table git_ref (
  organisation_id uuid not null,
  task_id uuid not null,
  commit_id text not null,
  primary key (organisation_id, task_id, commit_id),
  foreign key (organisation_id, task_id) references task
);
call keep_tenants_apart('git_ref', 'select, insert, delete');

create table git_pack (
  organisation_id uuid not null,
  task_id uuid not null,
  commit_id text not null,
  position integer not null,
  chunk bytea not null,
  primary key (organisation_id, task_id, commit_id, position),
  foreign key (organisation_id, task_id, commit_id) references git_ref on delete cascade
);
call keep_tenants_apart('git_pack', 'select, insert');
