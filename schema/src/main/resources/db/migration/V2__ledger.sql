-- A team's signing keys, each under a wrapping key that is not in the database.
create table team_key (
  organisation_id uuid not null,
  team_id uuid not null,
  signs text not null,
  name text not null,
  key_id text not null,
  wrapped bytea not null,
  primary key (organisation_id, team_id, signs),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('team_key', 'select, insert');

-- The row whose lock orders a team's decisions. PostgreSQL lets a role lock a row only if it may
-- update one of its columns.
create table ledger_head (
  organisation_id uuid not null,
  team_id uuid not null,
  created_at timestamptz not null,
  primary key (organisation_id, team_id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('ledger_head', 'select, insert, update (created_at)');

-- `entry` is the exact signed bytes, of which `leaf` (its index) and `chain` are copies. `subtrees`
-- is the hashes of the complete subtrees that end with this leaf, by level, from the leaf's own on.
create table ledger_entry (
  organisation_id uuid not null,
  team_id uuid not null,
  leaf bigint not null check (leaf >= 0),
  chain text not null,
  entry bytea not null check (length(entry) <= 65535),
  subtrees bytea not null,
  primary key (organisation_id, team_id, leaf),
  foreign key (organisation_id, team_id) references ledger_head
);
create index on ledger_entry (organisation_id, team_id, chain, leaf);
call keep_tenants_apart('ledger_entry', 'select, insert');

-- The texts that entries hold as salted digests. Deleting a row erases its text and breaks no proof.
-- They are UTF-8 in bytea, because text cannot hold a NUL.
create table ledger_text (
  organisation_id uuid not null,
  team_id uuid not null,
  leaf bigint not null,
  name text not null,
  salt bytea not null,
  content bytea not null,
  primary key (organisation_id, team_id, leaf, name),
  foreign key (organisation_id, team_id, leaf) references ledger_entry on delete cascade
);
call keep_tenants_apart('ledger_text', 'select, insert');
