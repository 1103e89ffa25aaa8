-- Set if a peer's brief or result has made the task. It copies a member of the task's first entry.
alter table task add column handed text;
create index on task (organisation_id, team_id) where handed is not null;
