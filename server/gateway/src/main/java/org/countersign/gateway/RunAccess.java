package org.countersign.gateway;

import org.countersign.core.egress.EgressRules;
import org.jspecify.annotations.Nullable;

/** All that one run may reach. A run without a model, such as a gate's, has no key behind it. */
public record RunAccess(EgressRules hosts, @Nullable ModelAccess model) {}
