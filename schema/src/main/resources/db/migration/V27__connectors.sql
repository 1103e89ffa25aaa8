-- What became of a connector's call that a person allowed.

alter table tool_call
  add column sent boolean not null default false,  -- a gateway sets it, before it sends the call
  add column sent_recorded boolean not null default false;  -- a server, with the ledger entry
