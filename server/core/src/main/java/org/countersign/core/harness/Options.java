package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.team.Effort;
import org.jspecify.annotations.Nullable;

/**
 * What the team file and the flow's step choose of a harness.
 *
 * @param effort null for the harness's own default
 * @param arguments added to its command line
 */
public record Options(
    @Nullable Effort effort,
    List<String> arguments,
    Conversation conversation,
    boolean backgroundTasks) {
  public static final Options NONE = new Options(null, List.of(), Conversation.DISCARDED, false);

  /**
   * What becomes of the conversation with the model. A kept one is in {@link
   * SandboxPaths#CONVERSATION}.
   */
  public enum Conversation {
    DISCARDED,
    KEPT,
    RESUMED
  }

  public Options {
    arguments = List.copyOf(arguments);
  }
}
