-- What the installation's enforcing parts should be. The rows lie in the operator's own organisation.

create table manifest (
  organisation_id uuid not null references organisation,
  number integer not null,
  envelope text not null,  -- DSSE, over names and digests
  primary key (organisation_id, number)
);
call keep_tenants_apart('manifest', 'select, insert');

-- No public key is stored in the clear, because the database's owner could swap it for their own.
create table manifest_key (
  organisation_id uuid primary key references organisation,
  key_id text not null,
  wrapped bytea not null
);
call keep_tenants_apart('manifest_key', 'select, insert, update');
