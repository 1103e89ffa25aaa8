package org.countersign.core.flow;

import java.util.List;

/** The state that follows an event, and what to carry out in the transaction that stores it. */
public record Transition(Progress progress, List<Command> commands) {}
