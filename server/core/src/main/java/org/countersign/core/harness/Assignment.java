package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.team.Api;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/**
 * One bot's run, as far as its harness needs to know.
 *
 * @param command the program of a {@code command} bot; other harnesses ignore it
 * @param api of the bot's provider, if it has one
 * @param commit the one that the workspace holds
 * @param turns the most model turns, for a harness that counts them; null for its default
 */
public record Assignment(
    Role role,
    List<String> command,
    @Nullable Api api,
    @Nullable String model,
    CommitId commit,
    @Nullable Integer turns,
    boolean webSearch,
    Options options,
    Toolset tools) {
  public Assignment(
      Role role,
      List<String> command,
      @Nullable Api api,
      @Nullable String model,
      CommitId commit,
      @Nullable Integer turns,
      boolean webSearch,
      Options options) {
    this(role, command, api, model, commit, turns, webSearch, options, Toolset.BUILT_IN);
  }

  public Assignment(
      Role role,
      List<String> command,
      @Nullable Api api,
      @Nullable String model,
      CommitId commit,
      @Nullable Integer turns,
      boolean webSearch) {
    this(role, command, api, model, commit, turns, webSearch, Options.NONE);
  }

  public Assignment {
    command = List.copyOf(command);
  }
}
