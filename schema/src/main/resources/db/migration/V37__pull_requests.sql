-- What the forge shows of a task, and when it is next looked at. Why that failed is in the task's
-- chain of the ledger.
create table pull_request (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,  -- the task's
  mirror text,  -- JSON; null before the first look
  due_at timestamptz,  -- null while there is nothing to do
  failures integer not null default 0,  -- in a row
  claim uuid,  -- of whoever talks to the forge now
  claimed_until timestamptz,
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id, number) references task (organisation_id, team_id, number)
);
create index on pull_request (organisation_id) where due_at is not null or claim is not null;
call keep_tenants_apart('pull_request', 'select, insert, update');
