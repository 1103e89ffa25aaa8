package org.countersign.core.request;

import java.time.Instant;

/**
 * Who did something, when, and in which ledger entry.
 *
 * @param text their reason or evidence; empty if there was none, or it has been erased
 */
public record Deed(String by, Instant at, long entry, String text) {}
