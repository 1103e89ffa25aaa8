-- An organisation's pack as JSON: the release's text, the accepted tools, and its own extension.
-- A team's bots get only the version that its ledger names.
create table pack_version (
  organisation_id uuid not null references organisation,
  number integer not null,  -- from 1, which is the release that the organisation began with
  content text not null,
  actor text not null,
  created_at timestamptz not null,
  primary key (organisation_id, number)
);
call keep_tenants_apart('pack_version', 'select, insert');

-- The extension that waits for a second admin.
create table pack_proposal (
  organisation_id uuid primary key references organisation,
  extension text not null,
  actor text not null
);
call keep_tenants_apart('pack_proposal', 'select, insert, delete');

-- A team's export on its way in, one for each person. It goes once it is imported, or after a day.
create table export_part (
  organisation_id uuid not null references organisation,
  person_id uuid not null,
  upload uuid not null,
  position integer not null,
  chunk bytea not null,
  created_at timestamptz not null,
  primary key (organisation_id, person_id, upload, position)
);
call keep_tenants_apart('export_part', 'select, insert, delete');

-- The ledger that a team had in another installation, in chunks. It holds no texts and no names.
create table earlier_ledger (
  organisation_id uuid not null,
  team_id uuid not null,
  digest text not null,  -- of the whole file, as the import's entry names it
  position integer not null,
  chunk bytea not null,
  primary key (organisation_id, team_id, digest, position),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('earlier_ledger', 'select, insert');
