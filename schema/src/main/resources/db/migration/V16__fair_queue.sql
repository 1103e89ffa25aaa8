-- A run job waits for a place while due is set, and its execution_time then keeps it from the scheduler.
-- The other columns come from the job's id, so that an earlier release's inserts have them too.
alter table directory.run_job
  add column due timestamptz,
  add column team_id uuid generated always as (split_part(task_instance, '/', 2)::uuid) stored,
  add column owner_id uuid generated always as (split_part(task_instance, '/', 3)::uuid) stored,
  add column first_step boolean generated always as (split_part(task_instance, '/', 4) = '1') stored;
update directory.run_job set due = execution_time, execution_time = '9999-01-01Z', version = version + 1
  where not picked;
create index on directory.run_job (team_id, first_step, due) where due is not null;
create index on directory.run_job (owner_id) where due is not null;
create index on directory.run_job (team_id) where due is null;

-- The team's own parallel_runs, and when it last got a place.
create table directory.run_share (
  team_id uuid primary key,
  parallel_runs integer check (parallel_runs > 0),
  served timestamptz
);
grant select, insert, update on directory.run_share to ${app_role};
