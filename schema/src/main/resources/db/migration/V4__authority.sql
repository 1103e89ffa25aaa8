-- Projections of each team's authority chain, for look-ups across teams and for reports. No decision
-- rests on them, and `ledger audit` compares them with the ledger.

create table halt (
  organisation_id uuid not null,
  team_id uuid not null,
  id text not null,
  scope text not null,
  target text,
  open boolean not null,
  primary key (organisation_id, team_id, id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('halt', 'select, insert, update');

-- Waivers, clearances, grants, and changes that need approval.
create table request (
  organisation_id uuid not null,
  team_id uuid not null,
  id text not null,
  kind text not null,
  terms text not null,  -- as JSON
  state text not null,  -- leaving expiry aside
  uses integer not null,
  holder_id uuid,       -- the team that a grant is issued to
  primary key (organisation_id, team_id, id),
  foreign key (organisation_id, team_id) references team
);
create index on request (organisation_id, holder_id) where holder_id is not null;
call keep_tenants_apart('request', 'select, insert, update');

-- A value that waits for approval is a row named NAME@REQUEST, which the decision removes.
grant delete on secret to ${app_role};
