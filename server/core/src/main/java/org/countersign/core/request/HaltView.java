package org.countersign.core.request;

import java.util.List;
import org.countersign.core.authority.Halt;
import org.jspecify.annotations.Nullable;

/**
 * A halt as people and scripts see it.
 *
 * @param tasks the team's tasks that this call stopped, or released
 * @param tooLate those whose merge was authorised before the halt, and goes on
 * @param unreached the teams into whose ledger an organisation's halt could not be written
 */
public record HaltView(
    String id,
    String team,
    Halt.Scope scope,
    @Nullable String target,
    boolean open,
    Deed raised,
    @Nullable Deed retracted,
    List<String> tasks,
    List<String> tooLate,
    List<String> unreached) {}
