package org.countersign.core.request;

import java.util.List;

/** Newest first. */
public record RequestList(List<RequestView> requests) {}
