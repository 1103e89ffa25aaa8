-- How far a SIEM has confirmed each team's ledger. The server that holds a row's lock is the only one
-- that sends that team's entries.
create table siem_position (
  organisation_id uuid not null,
  team_id uuid not null,
  receiver text not null,  -- scheme, host and port
  next_leaf bigint not null default 0,
  last_hash text,  -- of the entry before it, which shows a ledger that went on without its tail
  sent_at timestamptz,
  problem text,  -- of the last attempt, in the server's words; null once one succeeds
  primary key (organisation_id, team_id, receiver),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('siem_position', 'select, insert, update (next_leaf, last_hash, sent_at, problem)');
