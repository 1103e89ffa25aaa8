-- What the gateway's own process may do. The owner runs this after each migration.

grant usage on schema countersign, directory to ${gateway_role};
