-- A draft that an issue became is nobody's until a lead confirms it.
alter table draft alter column person_id drop not null;
alter table draft add column issue text;  -- such as payments/app#12

-- A repository whose forge is asked for issues, or has a webhook. It follows the team file.
create table forge_watch (
  organisation_id uuid not null,
  team_id uuid not null,
  repository text not null,
  poll_seconds integer,  -- null without a label, and so is due_at
  due_at timestamptz,
  looked_at timestamptz,
  problem text,          -- of the last look
  delivered_at timestamptz,
  event text,            -- of the last delivery
  refused_at timestamptz,
  primary key (organisation_id, team_id, repository),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('forge_watch', 'select, insert, update, delete');

-- Each labelled issue that was seen, so that it becomes one draft. Its text is in that draft alone.
create table forge_issue (
  organisation_id uuid not null,
  team_id uuid not null,
  repository text not null,
  project text not null,  -- in lower case
  number bigint not null,
  url text not null,
  listed boolean not null,  -- whether it was still open and labelled at the last look
  draft_number integer,
  reason text,              -- why it has no draft,
  digest text,              -- and of what was judged
  seen_at timestamptz not null,
  primary key (organisation_id, team_id, repository, project, number),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('forge_issue', 'select, insert, update, delete');
