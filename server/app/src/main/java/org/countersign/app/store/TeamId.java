package org.countersign.app.store;

import java.util.UUID;

/** A team, with the organisation under which its rows are visible. */
public record TeamId(UUID organisation, UUID team) {}
