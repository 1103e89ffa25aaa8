-- Peers cosign each other's checkpoints. Alarms have no table: they are the ledger's chain "witness".

-- The newest checkpoint of each ledger that the team has cosigned. It goes by the origin, so that a
-- ledger gets no fresh start under another peer's name.
create table witnessed_head (
  organisation_id uuid not null,
  team_id uuid not null,
  origin text not null,
  peer text not null,
  note text not null,
  cosigned_at timestamptz not null,
  primary key (organisation_id, team_id, origin),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('witnessed_head', 'select, insert, update');

-- How far the team has come with each of its witnesses.
create table witness_offer (
  organisation_id uuid not null,
  team_id uuid not null,
  peer text not null,
  told text,  -- the checkpoint that the witness last said it holds
  round int not null default 0,  -- which it named then
  offered_size bigint not null default 0,
  offered_at timestamptz,
  tries int not null default 0,  -- offers since its last cosignature
  primary key (organisation_id, team_id, peer),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('witness_offer', 'select, insert, update');

-- The largest checkpoint of the team's own ledger that each key has cosigned.
create table cosignature (
  organisation_id uuid not null,
  team_id uuid not null,
  peer text not null,
  witness_key text not null,
  size bigint not null,
  note text not null,
  cosigned_at timestamptz not null,  -- by the witness's clock, or by the server's if that is earlier
  primary key (organisation_id, team_id, peer, witness_key),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('cosignature', 'select, insert, update');
