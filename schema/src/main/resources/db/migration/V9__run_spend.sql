-- The sums of model_call for each run and day, so that a month's cap is checked without reading each
-- of its calls. No two runs share a row, so the end of one never waits for the calls of another.
create table run_spend (
  organisation_id uuid not null,
  run_id uuid not null,
  day date not null,  -- in UTC
  team_id uuid not null,
  owner_id uuid not null,
  bot text not null,
  tokens bigint not null,
  cost numeric not null,
  reserved_tokens bigint not null,
  reserved_cost numeric not null,
  primary key (organisation_id, run_id, day),
  foreign key (organisation_id, run_id) references run
);
create index on run_spend (organisation_id, day);
create index on run_spend (organisation_id, owner_id);

-- Forced row-level security would hide the calls so far from this migration.
alter table model_call no force row level security;
insert into run_spend
select organisation_id, run_id, (made_at at time zone 'UTC')::date, team_id, owner_id, bot,
  coalesce(sum(tokens) filter (where settled), 0), coalesce(sum(cost) filter (where settled), 0),
  coalesce(sum(tokens) filter (where not settled), 0), coalesce(sum(cost) filter (where not settled), 0)
from model_call group by 1, 2, 3, 4, 5, 6;
alter table model_call force row level security;
call keep_tenants_apart('run_spend', 'select, insert, update');

create function add_spend(c model_call, sign integer) returns void
  language plpgsql as $$
begin
  insert into countersign.run_spend as s
  values (c.organisation_id, c.run_id, (c.made_at at time zone 'UTC')::date, c.team_id, c.owner_id, c.bot,
    sign * c.tokens * c.settled::int, sign * c.cost * c.settled::int,
    sign * c.tokens * (not c.settled)::int, sign * c.cost * (not c.settled)::int)
  on conflict (organisation_id, run_id, day) do update
  set tokens = s.tokens + excluded.tokens, cost = s.cost + excluded.cost,
    reserved_tokens = s.reserved_tokens + excluded.reserved_tokens,
    reserved_cost = s.reserved_cost + excluded.reserved_cost;
end $$;

create function sum_spend() returns trigger
  language plpgsql as $$
begin
  if tg_op <> 'INSERT' then
    perform countersign.add_spend(old, -1);
  end if;
  if tg_op <> 'DELETE' then
    perform countersign.add_spend(new, 1);
  end if;
  return null;
end $$;
create trigger summed after insert or update or delete on model_call
  for each row execute function sum_spend();
