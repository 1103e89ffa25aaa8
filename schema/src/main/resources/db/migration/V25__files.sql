-- Each move of the one branch of a repository that the server keeps. The key is the compare-and-swap:
-- of two moves from one position, only one is inserted. Nothing here is ever changed or pruned.
create table kept_commit (
  organisation_id uuid not null,
  team_id uuid not null,
  repository text not null,   -- its url
  position integer not null,  -- from 1
  commit_id text not null,
  person_id uuid,             -- who uploaded or removed; null for a task's merge
  primary key (organisation_id, team_id, repository, position),
  unique (organisation_id, team_id, repository, commit_id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('kept_commit', 'select, insert');

-- What each move added, as a git pack in chunks.
create table kept_pack (
  organisation_id uuid not null,
  team_id uuid not null,
  repository text not null,
  position integer not null,
  part integer not null,
  chunk bytea not null,
  primary key (organisation_id, team_id, repository, position, part),
  foreign key (organisation_id, team_id, repository, position) references kept_commit
);
call keep_tenants_apart('kept_pack', 'select, insert');

-- Files on their way in, which only their sender can use. They go when they are used, or after a day.
create table file_part (
  organisation_id uuid not null,
  team_id uuid not null,
  person_id uuid not null,
  upload uuid not null,
  position integer not null,
  chunk bytea not null,
  created_at timestamptz not null,
  primary key (organisation_id, team_id, person_id, upload, position),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('file_part', 'select, insert, delete');

-- The content of a brief's attachments. Their names and digests are in the task's signed entry.
create table attachment (
  organisation_id uuid not null,
  task_id uuid not null,
  position integer not null,
  content bytea not null,
  primary key (organisation_id, task_id, position),
  foreign key (organisation_id, task_id) references task
);
call keep_tenants_apart('attachment', 'select, insert, delete');
