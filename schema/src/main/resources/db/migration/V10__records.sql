-- Who read or exported what. It holds ids and no texts, so that an erasure need not reach it.
create table read_record (
  organisation_id uuid not null references organisation,
  at timestamptz not null default clock_timestamp(),
  id uuid not null default gen_random_uuid(),
  person_id uuid not null,
  via text not null,
  what text not null,
  team_id uuid,
  subject text not null,
  detail text not null,
  primary key (organisation_id, at, id)
);
create index on read_record (organisation_id, subject, at);
create index on read_record (organisation_id, person_id, at);
call keep_tenants_apart('read_record', 'select, insert, delete');

-- For how many days each kind is kept. A kind without a row is kept for ever.
create table retention (
  organisation_id uuid not null references organisation,
  kind text not null,
  days integer not null check (days >= case kind when 'READS' then 30 else 1 end),
  primary key (organisation_id, kind)
);
call keep_tenants_apart('retention', 'select, insert, delete');

create policy expired on read_record as restrictive for delete
  using (at < now() - (select days * interval '24 hours' from retention where kind = 'READS'));

alter table run add column log_removed_at timestamptz;

-- A token's name can name its person. Erasing it is the one change that the record of people allows.
grant update (detail) on people_record to ${app_role};
create policy erasure on people_record as restrictive for update
  using (kind in ('TOKEN_MADE', 'TOKEN_REVOKED')) with check (detail = '(erased)');
