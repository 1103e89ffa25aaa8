-- Every organisation, by the SHA-256 of its name. The server enters the first when it starts.
create table directory.organisation (
  name_hash bytea primary key,
  organisation_id uuid not null unique,
  seal text not null
);
grant select, insert on directory.organisation to ${app_role};

-- Roles that no team's roster holds. The first person has theirs by `operator_seal`.
create table organisation_role (
  organisation_id uuid not null,
  person_id uuid not null,
  role text not null,
  seal text not null,
  primary key (organisation_id, person_id, role),
  foreign key (organisation_id, person_id) references person
);
call keep_tenants_apart('organisation_role', 'select, insert, delete');

-- What a named token may do. It works while directory.credential has its hash.
create table api_token (
  organisation_id uuid not null,
  id uuid not null,
  hash bytea not null,
  person_id uuid not null,
  name text not null,
  service boolean not null,
  scopes text not null,  -- joined by commas
  team_id uuid,
  created_at timestamptz not null,
  expires_at timestamptz not null,
  used_at timestamptz,
  seal text not null,
  primary key (organisation_id, id),
  unique (organisation_id, hash),
  foreign key (organisation_id, person_id) references person,
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('api_token', 'select, insert, update (used_at), delete');

-- Who was let in, given a role or a token, or shut out.
create table people_record (
  organisation_id uuid not null references organisation,
  position bigint not null,
  at timestamptz not null,
  actor text not null,
  kind text not null,
  person_id uuid,
  detail text not null,
  primary key (organisation_id, position)
);
create index on people_record (organisation_id, person_id, position);
call keep_tenants_apart('people_record', 'select, insert');

create index on team_role (organisation_id, person_id);
