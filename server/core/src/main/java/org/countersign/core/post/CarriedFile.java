package org.countersign.core.post;

/**
 * Envelopes for a person to carry.
 *
 * @param text one envelope a line
 * @param more whether some that have never left did not fit
 */
public record CarriedFile(String peer, int envelopes, String text, boolean more) {}
