-- Kept storage, for servers that share no disk.

create table kept_storage (
  organisation_id uuid not null,
  team_id uuid not null,
  place text not null,    -- a digest of the next three
  name text not null,
  repository text,
  task_id uuid,
  version uuid not null,  -- each run that is kept makes a new one
  about text not null,    -- as JSON
  digest text not null,   -- of its chunks
  seal text not null,     -- made with a key outside the database; without it, the row holds nothing
  primary key (organisation_id, team_id, place),
  unique (organisation_id, version),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('kept_storage', 'select, insert, delete');

-- The chunks are written first, so that the team is not locked meanwhile.
create table kept_chunk (
  organisation_id uuid not null,
  version uuid not null,
  position integer not null,
  chunk bytea not null,
  primary key (organisation_id, version, position),
  foreign key (organisation_id, version) references kept_storage (organisation_id, version)
    on delete cascade deferrable initially deferred
);
call keep_tenants_apart('kept_chunk', 'select, insert');

-- The last copy that a task took. It passes from server to server with the lease, and ends with it.
create table kept_hold (
  organisation_id uuid not null,
  team_id uuid not null,
  owner_id uuid not null,
  place text not null,
  name text not null,
  repository text,
  task_id uuid,
  version uuid,                            -- none if nothing was kept
  cleared boolean not null default false,  -- since the copy was taken
  stale_runs bigint not null default 0,    -- so many of the owner's runs began with other files
  primary key (organisation_id, owner_id, place),
  foreign key (organisation_id, owner_id) references lease on delete cascade
);
create index on kept_hold (organisation_id, team_id, place);
call keep_tenants_apart('kept_hold', 'select, insert, update');
