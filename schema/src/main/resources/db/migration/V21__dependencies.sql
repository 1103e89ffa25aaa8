-- What each repository depends on at its branch's tip. A row holds only what the repository itself
-- says, is replaced at each reading, and goes with its repository or with threat intelligence.
create table dependency_inventory (
  organisation_id uuid not null,
  team_id uuid not null,
  repository text not null,
  origin text not null,           -- a digest of the name, url and branch
  due timestamptz not null,
  holder uuid,                    -- the reading that is under way
  read_at timestamptz,            -- when the commit was last seen to be the tip
  commit_id text,
  dependencies text not null default '[]',  -- as JSON
  pinned integer not null default 0,
  unchecked integer not null default 0,
  gaps text not null default '',  -- the first of them, one a line
  failure text,                   -- of the last reading
  primary key (organisation_id, team_id, repository),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('dependency_inventory', 'select, insert, update, delete');
