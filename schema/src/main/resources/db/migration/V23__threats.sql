-- Threat intelligence. All of it is public data or the admins' settings, and none is about a person.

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
call keep_tenants_apart('threat_snapshot', 'select, insert, update');

-- Its rows, about a thousandth in each.
create table threat_shard (
  organisation_id uuid not null references organisation,
  feed text not null,
  digest text not null,  -- of the lines
  lines text not null,
  primary key (organisation_id, feed, digest)
);
call keep_tenants_apart('threat_shard', 'select, insert, update, delete');
