-- What a search can skip. A row stands for the 32 entries from leaf 32 * block on. It is made from
-- them in the background and may be deleted at any time: entries without a row are read.
-- PostgreSQL's own text indexes cannot serve here, as row-level security rules out their operators.
create table search_index (
  organisation_id uuid not null,
  team_id uuid not null,
  block bigint not null check (block >= 0),
  earliest bytea not null,
  latest bytea not null,
  bits bytea not null check (length(bits) = 3960),
  primary key (organisation_id, team_id, block),
  foreign key (organisation_id, team_id) references team
);
-- Two rows fill a page, and a search reads single bits of each.
alter table search_index alter bits set storage plain;
call keep_tenants_apart('search_index', 'select, insert, delete');

-- An erased text must leave no trace here. The indexer holds the same lock from its read to its commit.
create function drop_from_search_index() returns trigger
  language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtextextended('search-index ' || team_id, 0))
  from (select distinct team_id from old_rows order by 1) teams;
  delete from countersign.search_index
  where (organisation_id, team_id, block) in (select organisation_id, team_id, leaf / 32 from old_rows);
  return null;
end $$;
create trigger edited_for_search after update on ledger_entry
  referencing old table as old_rows execute function drop_from_search_index();
create trigger deleted_for_search after delete on ledger_entry
  referencing old table as old_rows execute function drop_from_search_index();
create trigger edited_for_search after update on ledger_text
  referencing old table as old_rows execute function drop_from_search_index();
create trigger deleted_for_search after delete on ledger_text
  referencing old table as old_rows execute function drop_from_search_index();
