package org.countersign.core.task;

import java.time.Instant;

/** One ledger entry of a task, told as a sentence. */
public record StepView(long index, String kind, String actor, String text, Instant time) {}
