-- One message of a person to the team's lead, and its answer. It owns a lease and a run, as a task does.
create table chat_turn (
  organisation_id uuid not null,
  team_id uuid not null,
  id uuid not null,
  position bigint generated always as identity,
  conversation_id uuid not null,
  person_id uuid not null,
  limits text,               -- those of the person's named token, as JSON
  bot text not null,
  data_class text not null,  -- the highest that the lead may be shown in it
  state text not null,
  message text not null,
  reply text not null default '',
  reason text not null default '',  -- why there is no whole answer
  tools text not null default '',   -- the names of those that it called, with spaces between
  salt bytea,                -- of the digests on the ledger; none once the texts are erased
  asked_at timestamptz not null,
  ended_at timestamptz,
  primary key (organisation_id, id),
  foreign key (organisation_id, team_id) references team,
  foreign key (organisation_id, person_id) references person
);
create index on chat_turn (organisation_id, team_id, person_id, position);
create index on chat_turn (organisation_id, conversation_id, position);
create unique index on chat_turn (organisation_id, team_id, person_id) where ended_at is null;
call keep_tenants_apart('chat_turn', 'select, insert, update');

-- A lead's call of a tool, on its way from a gateway to the server that runs the turn, and back.
-- Both ways are wrapped under the provider wrapping key. The rows go when the turn ends.
create table lead_call (
  organisation_id uuid not null,
  owner_id uuid not null,
  id uuid not null,
  key_id text not null,
  wrapped bytea not null,
  answer_key_id text,
  answer bytea,
  primary key (organisation_id, owner_id, id),
  foreign key (organisation_id, owner_id) references chat_turn
);
call keep_tenants_apart('lead_call', 'select, insert, update, delete');
