-- What the brief chose of tier, effort and data class, as JSON.
alter table task add column choices text not null default '{}';

alter table run add column provider text;  -- its host and port

-- What a run was started with, masked. The run's first entry in the ledger has its digest.
create table run_launch (
  organisation_id uuid not null,
  owner_id uuid not null,
  run_id uuid not null,
  launch text not null,  -- as JSON
  primary key (organisation_id, run_id),
  foreign key (organisation_id, run_id) references run
);
create index on run_launch (organisation_id, owner_id);
call keep_tenants_apart('run_launch', 'select, insert, delete');

-- The files of a worker's conversation, masked, until the task is merged or erased.
create table conversation (
  organisation_id uuid not null,
  task_id uuid not null,
  speaker text not null,  -- the bot, harness, version, provider and model
  path text not null,
  content bytea not null,
  primary key (organisation_id, task_id, path),
  foreign key (organisation_id, task_id) references task
);
call keep_tenants_apart('conversation', 'select, insert, delete');
