-- What the gateway's own process may do. The owner runs this after each migration.

grant usage on schema countersign, directory to ${gateway_role};
grant select on directory.berth, countersign.run_ticket, countersign.organisation_budget to ${gateway_role};
-- Whether a run's owner has a lease, and not the lease itself.
grant select (organisation_id, owner_id) on countersign.lease to ${gateway_role};
grant select, insert, update on countersign.run_reading, countersign.model_call, countersign.day_spend to ${gateway_role};
