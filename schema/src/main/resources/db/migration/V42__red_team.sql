-- The red team's last runs, in the operator's organisation. They hold nothing that a person wrote.
create table red_team_run (
  organisation_id uuid not null references organisation,
  id uuid not null,
  runner text not null,
  started_at timestamptz not null,
  alive_at timestamptz not null,  -- when its server last said that it is at work
  ended_at timestamptz,
  total integer not null,
  checks text not null,  -- as JSON
  primary key (organisation_id, id)
);
call keep_tenants_apart('red_team_run', 'select, insert, update, delete');

create table red_team_schedule (
  organisation_id uuid primary key references organisation,
  timing text not null,
  zone text not null,
  due_at timestamptz not null
);
call keep_tenants_apart('red_team_schedule', 'select, insert, update, delete');
