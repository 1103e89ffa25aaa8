-- The sums of model_call for each bot and day, so that a month's cap is checked without reading each
-- of its calls. They count reservations too. So a run's end, which turns those into charges while it
-- holds other locks, changes no row that other runs wait for.
create table day_spend (
  organisation_id uuid not null,
  day date not null,  -- in UTC
  team_id uuid not null,
  bot text not null,
  tokens numeric not null,
  cost numeric not null,
  primary key (organisation_id, day, team_id, bot)
);
create index on model_call (organisation_id) where not settled;

-- Forced row-level security would hide the calls so far from this migration.
alter table model_call no force row level security;
insert into day_spend
select organisation_id, (made_at at time zone 'UTC')::date, team_id, bot, sum(tokens), sum(cost)
from model_call group by 1, 2, 3, 4;
alter table model_call force row level security;
call keep_tenants_apart('day_spend', 'select, insert, update');

create function sum_spend() returns trigger
  language plpgsql as $$
begin
  insert into countersign.day_spend as s
  values (new.organisation_id, (new.made_at at time zone 'UTC')::date, new.team_id, new.bot,
    new.tokens - coalesce(old.tokens, 0), new.cost - coalesce(old.cost, 0))
  on conflict (organisation_id, day, team_id, bot) do update
  set tokens = s.tokens + excluded.tokens, cost = s.cost + excluded.cost;
  return null;
end $$;
create trigger summed after insert or update of tokens, cost on model_call
  for each row execute function sum_spend();
