-- How far each merged task's evidence is on its way into the repository, as a git note. Why a push
-- failed is in the task's chain of the ledger.
create table evidence_note (
  organisation_id uuid not null,
  team_id uuid not null,
  number integer not null,
  due_at timestamptz,  -- null once the remote has it
  failures integer not null default 0,  -- since it was queued
  merged_leaf bigint,
  cosignatures integer not null default 0,  -- that covered the merge when the note was written
  primary key (organisation_id, team_id, number),
  foreign key (organisation_id, team_id, number) references task (organisation_id, team_id, number)
);
call keep_tenants_apart('evidence_note', 'select, insert, update, delete');
