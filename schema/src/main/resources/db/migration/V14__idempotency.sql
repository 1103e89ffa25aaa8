-- One row for each request that came with an Idempotency-Key, kept for a day.
create table idempotency_key (
  organisation_id uuid not null,
  person_id uuid not null,
  hash bytea not null,
  created_at timestamptz not null,
  key_id text,
  answer bytea,  -- none while the request runs; wrapped, and it opens only with the key itself
  primary key (organisation_id, person_id, hash),
  foreign key (organisation_id, person_id) references person
);
create index on idempotency_key (organisation_id, created_at);
call keep_tenants_apart('idempotency_key', 'select, insert, update, delete');
