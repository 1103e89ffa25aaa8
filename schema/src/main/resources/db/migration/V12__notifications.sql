-- The organisations that have ever had somebody to tell, so that no other is looked at.
create table directory.notifying (organisation_id uuid primary key);
grant select, insert on directory.notifying to ${app_role};

create table mail_server (
  organisation_id uuid primary key references organisation,
  settings text not null,  -- as JSON; the password opens only with these
  key_id text not null,
  password bytea not null
);
call keep_tenants_apart('mail_server', 'select, insert, delete');

create table mail_address (
  organisation_id uuid not null,
  person_id uuid not null,
  address text not null,
  language text not null,
  since timestamptz not null,
  primary key (organisation_id, person_id),
  foreign key (organisation_id, person_id) references person
);
call keep_tenants_apart('mail_address', 'select, insert, update, delete');

create table webhook (
  organisation_id uuid not null references organisation,
  id uuid not null,
  name text not null,
  origin text not null,
  team_id uuid,  -- without one, it is for all teams
  key_id text not null,
  wrapped bytea not null,  -- its secret and its URL, whose path may be a secret too
  since timestamptz not null,
  primary key (organisation_id, id),
  unique (organisation_id, name),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('webhook', 'select, insert, delete');

-- How long a team's ledger was when it was last looked at, and what waited then.
create table notice_watch (
  organisation_id uuid not null,
  team_id uuid not null,
  ledger_size bigint not null,
  waiting text[] not null,
  primary key (organisation_id, team_id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('notice_watch', 'select, insert, update');

-- The outbox. Each row is for a person or for a webhook.
create table delivery (
  organisation_id uuid not null references organisation,
  id uuid not null default gen_random_uuid(),
  person_id uuid,
  webhook_id uuid,
  team_id uuid,
  need text,  -- none for a test
  item text not null,
  occasion text not null,  -- as in notice_watch.waiting
  state text not null default 'PENDING',
  attempts integer not null default 0,
  problem text not null default '',
  created_at timestamptz not null,
  due_at timestamptz not null,
  primary key (organisation_id, id),
  foreign key (organisation_id, person_id) references person,
  foreign key (organisation_id, webhook_id) references webhook on delete cascade,
  check ((person_id is null) <> (webhook_id is null))
);
create index on delivery (organisation_id, due_at) where state = 'PENDING';
create index on delivery (organisation_id, created_at);
call keep_tenants_apart('delivery', 'select, insert, update, delete');
