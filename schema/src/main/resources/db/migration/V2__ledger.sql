-- A team's signing keys, each under a wrapping key that is not in the database. Of a key that a
-- `source` holds, only the public half is wrapped. A rotation overwrites the row.
create table team_key (
  organisation_id uuid not null,
  team_id uuid not null,
  signs text not null,
  name text not null,
  source text,
  key_id text not null,
  wrapped bytea not null,
  primary key (organisation_id, team_id, signs),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('team_key', 'select, insert, update (source, key_id, wrapped)');

-- The row whose lock orders a team's decisions. PostgreSQL lets a role lock a row only if it may
-- update one of its columns.
create table ledger_head (
  organisation_id uuid not null,
  team_id uuid not null,
  created_at timestamptz not null,
  disturbances bigint not null default 0,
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
-- The chain comes first, so that a plan made while the table was small cannot take this index for
-- the primary key, and then read a team's every entry to find one.
create index on ledger_entry (chain, organisation_id, team_id, leaf);
call keep_tenants_apart('ledger_entry', 'select, insert');

-- Only the tables' owner can change an entry. This count tells each server to read the ledger anew.
-- No decision rests on it, as the owner can also turn it off.
create function count_disturbance() returns trigger
  language plpgsql as $$
begin
  update countersign.ledger_head set disturbances = disturbances + 1
  where (organisation_id, team_id) in (select organisation_id, team_id from old_rows);
  return null;
end $$;
create trigger edited after update on ledger_entry
  referencing old table as old_rows execute function count_disturbance();
create trigger deleted after delete on ledger_entry
  referencing old table as old_rows execute function count_disturbance();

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
call keep_tenants_apart('ledger_text', 'select, insert, delete');
