-- Threat intelligence. All of it is public data or the admins' settings, with the id of who turned it off.

create table threat_setting (
  organisation_id uuid primary key references organisation,
  settings text not null,  -- as JSON
  seal text not null       -- made with a key outside the database
);
call keep_tenants_apart('threat_setting', 'select, insert, update');

-- Each feed's newest snapshot.
create table threat_snapshot (
  organisation_id uuid not null references organisation,
  feed text not null,
  snapshot text not null,  -- as JSON, with its time and digest
  seal text not null,
  primary key (organisation_id, feed)
);
call keep_tenants_apart('threat_snapshot', 'select, insert, update, delete');

-- Its rows, about a thousandth in each.
create table threat_shard (
  organisation_id uuid not null references organisation,
  feed text not null,
  digest text not null,  -- of the lines
  lines text not null,
  primary key (organisation_id, feed, digest)
);
call keep_tenants_apart('threat_shard', 'select, insert, update, delete');

-- When a feed is to be fetched, and which server is at it.
create table threat_turn (
  organisation_id uuid not null references organisation,
  feed text not null,
  due timestamptz not null,
  holder uuid,
  held_until timestamptz,
  fetched bigint,  -- rows so far
  failure text,    -- of the last fetch, in the server's own words
  primary key (organisation_id, feed)
);
call keep_tenants_apart('threat_turn', 'select, insert, update, delete');

-- A bundle on its way in.
create table threat_upload (
  organisation_id uuid not null references organisation,
  position integer not null,
  upload uuid not null,
  part bytea not null,
  primary key (organisation_id, position)
);
call keep_tenants_apart('threat_upload', 'select, insert, update, delete');
