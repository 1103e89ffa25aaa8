-- What the gateway's own process may do. The owner runs this after each migration.

grant usage on schema countersign, directory to ${gateway_role};
grant select on directory.berth, countersign.run_ticket, countersign.organisation_budget to ${gateway_role};
-- Whether a run's owner has a lease, and not the lease itself.
grant select (organisation_id, owner_id) on countersign.lease to ${gateway_role};
grant select, insert, update on countersign.run_reading, countersign.model_call, countersign.day_spend to ${gateway_role};
-- It asks about a tool call and hears the answer, which it cannot write.
grant select (organisation_id, id, run_id, rules, expires_at, state, leave_key_id, leave_seal, sent),
  insert (id, run_id, rules, digest, asked_at, expires_at, key_id, wrapped),
  update (abandoned, sent) on countersign.tool_call to ${gateway_role};
-- It passes a lead's call of a tool on to a server, and hears the answer, which it cannot write.
grant select (organisation_id, owner_id, id, answer_key_id, answer),
  insert (owner_id, id, key_id, wrapped) on countersign.lead_call to ${gateway_role};
