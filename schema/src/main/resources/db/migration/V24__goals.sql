-- A goal is its chain in the ledger, which has all its texts. This table only lists them.
create table goal (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,
  open boolean not null default true,
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id) references team
);
create index on goal (organisation_id, team_id) where open;
call keep_tenants_apart('goal', 'select, insert, update');

-- What a task waits for, until it has taken a base with that work.
create table task_wait (
  organisation_id uuid not null,
  task_id uuid not null,
  awaited_id uuid not null,
  primary key (organisation_id, task_id, awaited_id),
  foreign key (organisation_id, task_id) references task,
  foreign key (organisation_id, awaited_id) references task
);
create index on task_wait (organisation_id, awaited_id);
call keep_tenants_apart('task_wait', 'select, insert, delete');

alter table directory.run_job add column urgency smallint not null default 0;
create index on directory.run_job (team_id, urgency desc, first_step, due) where due is not null;
drop index directory.run_job_team_id_first_step_due_idx;
