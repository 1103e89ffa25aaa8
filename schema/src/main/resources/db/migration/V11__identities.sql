-- Who somebody from an identity provider is in each organisation, by the SHA-256 of issuer and subject.
create table directory.identity (
  hash bytea not null,
  organisation_id uuid not null,
  person_id uuid not null,
  seal text not null,
  primary key (hash, organisation_id)
);
grant select, insert on directory.identity to ${app_role};

-- The newest token by which such a person was seen, so that an older one gives nothing back.
create table oidc_person (
  organisation_id uuid not null,
  person_id uuid not null,
  issued_at timestamptz not null,
  admitted boolean not null,  -- whether that token had a group of this organisation
  primary key (organisation_id, person_id),
  foreign key (organisation_id, person_id) references person
);
call keep_tenants_apart('oidc_person', 'select, insert, update (issued_at, admitted)');

-- The team roles that a person's groups have asked for. It gives none: the roster does.
create table group_role (
  organisation_id uuid not null,
  person_id uuid not null,
  team_id uuid not null,
  role text not null,
  primary key (organisation_id, person_id, team_id, role),
  foreign key (organisation_id, person_id) references person,
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('group_role', 'select, insert, delete');
