-- Envelopes to and from peers. No content is a text of the ledger, where a search would find it.
create table envelope (
  organisation_id uuid not null,
  id uuid not null,
  team_id uuid not null,
  number int,  -- the 7 of E-7; none for the server's own kinds
  incoming boolean not null,
  peer text not null,
  envelope_id text not null,
  kind text not null,
  seq bigint not null,
  expires_at timestamptz not null,
  header text not null,  -- as JSON
  signer text not null,  -- the key's fingerprint
  encrypted boolean not null,
  line text,  -- as signed; it and the body go with an erasure
  body text,  -- as JSON, decrypted
  state text not null,
  way text,  -- by which it came, or last went
  remark text,  -- why it was declined, or has not arrived
  created_at timestamptz not null,
  changed_at timestamptz not null,
  -- The rest is for those that go out.
  subject text,  -- as JSON: which halts cover it
  receipt_for uuid,
  mailbox text,  -- the address of the one that has it
  attempts int not null default 0,
  due_at timestamptz,
  primary key (organisation_id, id),
  -- Each begins with what it is asked for. Until the table has statistics, the planner takes any index that begins
  -- with the organisation for as good as the right one, and a first long pull would read all rows for each envelope.
  unique (team_id, number, organisation_id),
  unique (receipt_for, organisation_id),
  foreign key (organisation_id, team_id) references team
);
-- The conditions on null always hold. They keep each index to the questions about that column, and make it first choice there.
create unique index on envelope (envelope_id, team_id, peer, incoming, organisation_id) where envelope_id is not null;
create index on envelope (organisation_id, team_id, peer, created_at) where incoming and created_at is not null;
create index on envelope (organisation_id, team_id, peer, seq) where state in ('QUEUED', 'SENT');
create index on envelope (organisation_id, team_id, number) where state = 'HELD';
call keep_tenants_apart('envelope', 'select, insert, update, delete');

create table envelope_counter (
  organisation_id uuid not null,
  team_id uuid not null,
  peer text not null,
  seq bigint not null,  -- of the last envelope to that peer
  primary key (organisation_id, team_id, peer),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('envelope_counter', 'select, insert, update');

-- Refusals are counted by day, so that no flood adds rows.
create table envelope_refusal (
  organisation_id uuid not null,
  team_id uuid not null,
  day date not null,
  peer text not null,  -- empty for a stranger
  way text not null,
  code text not null,
  times bigint not null,
  last_at timestamptz not null,
  last_reason text not null,
  primary key (organisation_id, team_id, day, peer, way, code),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('envelope_refusal', 'select, insert, update, delete');

-- How far each ref of a mailbox has been followed: a peer's, or the team's own.
create table mailbox_ref (
  organisation_id uuid not null,
  team_id uuid not null,
  address text not null,
  ref text not null,
  tip text,
  accepted text,  -- the commit up to which a person has accepted merges
  waiting text[] not null default '{}',  -- commits that were refused for a cause that may pass
  broken text,  -- why it is stopped
  found text,  -- where it stood then
  broken_at timestamptz,
  problem text,  -- of the last try
  looked_at timestamptz,
  due_at timestamptz not null,
  primary key (organisation_id, team_id, address, ref),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('mailbox_ref', 'select, insert, update');

-- The teams that have a name among peers, for the timer and the peers' inbox.
create table directory.federating (team_id uuid primary key, organisation_id uuid not null);
grant select, insert on directory.federating to ${app_role};
