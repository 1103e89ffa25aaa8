-- Two schemas. `countersign` holds what belongs to an organisation, and every table in it is under
-- forced row-level security. `directory` holds what must be read before the organisation is known,
-- and only as ids and hashes. The server works as ${app_role}, which owns nothing.

create schema directory;
grant usage on schema countersign, directory to ${app_role};

-- After a transaction has set it, the setting reads as '' on that connection, not as null.
create function current_organisation() returns uuid
  language sql stable
  return nullif(current_setting('app.tenant', true), '')::uuid;

-- Puts a table with an organisation_id under row-level security, and grants the server these
-- privileges on it. Unique checks see every tenant's rows, so organisation_id belongs in each key.
create procedure keep_tenants_apart(tenant_table regclass, privileges text)
  language plpgsql as $$
begin
  execute format('alter table %s alter organisation_id set default countersign.current_organisation()', tenant_table);
  execute format('alter table %s enable row level security', tenant_table);
  execute format('alter table %s force row level security', tenant_table);
  execute format('create policy tenant on %s using (organisation_id = countersign.current_organisation())', tenant_table);
  execute format('grant %s on %s to ${app_role}', privileges, tenant_table);
end $$;
revoke all on procedure keep_tenants_apart from public;

create table organisation (
  organisation_id uuid primary key,
  name text not null,
  created_at timestamptz not null
);
call keep_tenants_apart('organisation', 'select, insert');

create table person (
  organisation_id uuid not null references organisation,
  id uuid not null,
  name text not null,
  operator boolean not null,
  state text not null default 'ACTIVE',
  operator_seal text,  -- made with a key outside the database; without it, nobody is an operator
  primary key (organisation_id, id)
);
call keep_tenants_apart('person', 'select, insert, update (name, state)');

create table team (
  organisation_id uuid not null references organisation,
  id uuid not null,
  name text not null,
  definition text not null,  -- the team file as it was last applied
  policy text not null,      -- what it means, as JSON
  tasks_submitted integer not null,
  created_at timestamptz not null,
  primary key (organisation_id, id),
  unique (organisation_id, name)
);
call keep_tenants_apart('team', 'select, insert, update');

create table team_role (
  organisation_id uuid not null,
  team_id uuid not null,
  person_id uuid not null,
  role text not null,
  primary key (organisation_id, team_id, person_id, role),
  foreign key (organisation_id, team_id) references team,
  foreign key (organisation_id, person_id) references person
);
call keep_tenants_apart('team_role', 'select, insert, delete');

create table secret (
  organisation_id uuid not null,
  team_id uuid not null,
  name text not null,
  purpose text not null,
  key_id text not null,
  wrapped bytea not null,
  set_at timestamptz not null,
  primary key (organisation_id, team_id, name),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('secret', 'select, insert, update');

-- The first person of the embedded default. There is one at most.
create table directory.first_person (
  only_row boolean primary key default true check (only_row),
  organisation_id uuid not null,
  person_id uuid not null
);
grant select, insert on directory.first_person to ${app_role};

-- API tokens and one-time sign-in links, by their SHA-256.
create table directory.credential (
  hash bytea primary key,
  kind text not null,
  organisation_id uuid not null,
  person_id uuid not null,
  expires_at timestamptz,
  seal text not null  -- over all the rest, made with a key outside the database
);
create index on directory.credential (person_id);
grant select, insert, delete on directory.credential to ${app_role};

-- db-scheduler's table, once for each lane, so that a merge never waits behind long runs.
create table directory.run_job (
  task_name text not null,
  task_instance text not null,
  task_data bytea,
  execution_time timestamptz not null,
  picked boolean not null,
  picked_by text,
  last_success timestamptz,
  last_failure timestamptz,
  consecutive_failures integer,
  last_heartbeat timestamptz,
  version bigint not null,
  priority smallint,
  primary key (task_name, task_instance)
);
create index on directory.run_job (execution_time);
create table directory.merge_job (like directory.run_job including all);
grant select, insert, update, delete on directory.run_job, directory.merge_job to ${app_role};
