package org.countersign.core.task;

/** Something that a bot wants a person to know. */
public record Flag(String bot, String text) {}
