-- Row-level security hides the organisations from a backup too. This lists them, and the foreign key
-- sees to it that none is left out.
create table directory.tenant (organisation_id uuid primary key);
grant select, insert on directory.tenant to ${app_role};

alter table organisation no force row level security;
insert into directory.tenant select organisation_id from organisation;
alter table organisation add foreign key (organisation_id) references directory.tenant;
alter table organisation force row level security;

create function enter_tenant() returns trigger
  language plpgsql as $$
begin
  insert into directory.tenant values (new.organisation_id) on conflict do nothing;
  return new;
end $$;
create trigger entered before insert on organisation for each row execute function enter_tenant();

-- The backup that this database was restored from. Only the owner, who restores, writes it.
create table directory.restore (
  only_row boolean primary key default true check (only_row),
  backup text not null,
  sha256 text not null,
  made_at timestamptz not null,
  restored_at timestamptz not null,
  clearance text
);
grant select, update (clearance) on directory.restore to ${app_role};

-- What each team lost by it. The server puts that on the team's ledger before anything else.
create table restore_gap (
  organisation_id uuid not null,
  team_id uuid not null,
  entries bigint not null,
  known bigint not null,
  checkpoint text,  -- the signed note that names `known`
  since text,       -- as JSON: what the replaced installation knew; it goes once it is on the ledger
  halt text,
  primary key (organisation_id, team_id),
  foreign key (organisation_id, team_id) references team
);
call keep_tenants_apart('restore_gap', 'select, update (since, halt)');

-- For a rotation of the wrapping keys.
grant update (key_id, password) on mail_server to ${app_role};
grant update (key_id, wrapped) on webhook to ${app_role};
