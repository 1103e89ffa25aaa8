-- The tool calls that the guard has held or denied. A gateway adds the row, and a server puts it on
-- the ledger and records what becomes of it.

create table tool_call (
  organisation_id uuid not null,
  id text not null,
  run_id uuid not null,
  rules text not null,     -- their ids, with spaces between
  digest text not null,    -- salted
  asked_at timestamptz not null,
  expires_at timestamptz,  -- none if a rule denies it
  key_id text,
  wrapped bytea,           -- the call and its salt, under the provider wrapping key, until the task ends
  abandoned boolean not null default false,  -- the gateway waits for it no more
  state text,              -- none until it is on the ledger
  decided_by text,
  decided_at timestamptz,
  leave_key_id text,
  leave_seal bytea,        -- made with the provider wrapping key; without it, the gateway lets nothing pass
  primary key (organisation_id, id),
  foreign key (organisation_id, run_id) references run
);
create index on tool_call (organisation_id, run_id);
create index on tool_call (organisation_id) where state = 'WAITING';
call keep_tenants_apart('tool_call', 'select, insert, update');
