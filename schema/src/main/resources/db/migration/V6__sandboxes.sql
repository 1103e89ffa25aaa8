-- The most that any team's sandboxes may have, as JSON.
create table organisation_ceiling (
  organisation_id uuid primary key references organisation,
  ceiling text not null
);
call keep_tenants_apart('organisation_ceiling', 'select, insert, update');

-- The run's effective sandbox, as JSON. Older runs have none.
alter table run add column sandbox text;
