-- What a gateway in a process of its own needs to serve a run, and a server to adopt one. The rows
-- go when the run ends.

create table run_ticket (
  organisation_id uuid not null,
  run_id uuid not null,
  owner_id uuid not null,
  key_id text not null,
  wrapped bytea not null,            -- all that the run may reach, under the provider wrapping key
  writes bigint not null default 0,  -- how many of its writes the stored log holds
  primary key (organisation_id, run_id),
  foreign key (organisation_id, run_id) references run
);
create index on run_ticket (organisation_id, owner_id);
call keep_tenants_apart('run_ticket', 'select, insert, update, delete');

-- A run may pass through several gateways. Each door that it had counts for itself.
create table run_reading (
  organisation_id uuid not null,
  run_id uuid not null,
  door uuid not null,
  reading text not null,  -- as JSON
  saved_at timestamptz not null default clock_timestamp(),
  primary key (organisation_id, run_id, door),
  foreign key (organisation_id, run_id) references run_ticket on delete cascade
);
call keep_tenants_apart('run_reading', 'select');

-- A pod, found by its token before its organisation is known.
create table directory.berth (
  token_hash text primary key,
  namespace text not null,
  server uuid not null,    -- the process that answers for it
  run_id uuid unique,      -- none while it is warm
  key_id text not null,
  wrapped bytea not null,  -- that server's address and the run, under the provider wrapping key
  seen_at timestamptz not null default now()
);
grant select, insert, update, delete on directory.berth to ${app_role};
