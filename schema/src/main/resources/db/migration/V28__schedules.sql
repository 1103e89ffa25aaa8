-- Where each reminder and recurring brief stands. What it says, when, and for whom is in its ledger chain.
create table schedule (
  organisation_id uuid not null,
  id uuid not null,
  team_id uuid not null,
  number int not null,
  owner_id uuid not null,
  turn int not null default 0,   -- only the job of this turn may fire it
  next_at timestamptz,           -- none unless it is active
  tries int not null default 0,  -- how often that time has been put off
  closed boolean not null default false,  -- removed or ended
  last_due timestamptz,
  last_task text,
  last_problem text,
  waiting_since timestamptz,     -- in its owner's inbox
  primary key (organisation_id, id),
  unique (organisation_id, team_id, number),
  foreign key (organisation_id, team_id) references team
);
create index on schedule (organisation_id, team_id) where not closed or waiting_since is not null;
call keep_tenants_apart('schedule', 'select, insert, update');
