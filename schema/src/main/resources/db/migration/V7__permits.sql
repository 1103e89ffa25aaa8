-- The internal services and local folders that the operator permits an organisation.
create table permit (
  organisation_id uuid not null references organisation,
  entry text not null,  -- host[:port], or an absolute path
  seal text not null,   -- made with a key outside the database; without it, the row permits nothing
  primary key (organisation_id, entry)
);
call keep_tenants_apart('permit', 'select, insert, update (seal), delete');

-- Until now only the operator applied team files, so what they name is permitted. A seal needs the
-- server's key, so the server writes those rows, once, for each organisation that is marked here.
alter table organisation add column permits_due boolean not null default true;
alter table organisation alter column permits_due set default false;
grant update (permits_due) on organisation to ${app_role};
