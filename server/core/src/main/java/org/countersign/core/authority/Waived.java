package org.countersign.core.authority;

/** A check that was passed by the waiver with this id. */
public record Waived(Check check, String waiver) {}
