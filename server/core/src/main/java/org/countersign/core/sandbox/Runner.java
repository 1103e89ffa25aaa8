package org.countersign.core.sandbox;

import java.util.List;
import java.util.Optional;

/** What holds sandboxes. */
public interface Runner {
  /** As stored in a run's record, such as {@code local}. */
  String name();

  /**
   * The programs that a sandbox sees, unless its team names others: their digest, as {@code
   * sha256:} and hex, or the name of an image.
   */
  String image();

  /** Whether programs, the harnesses among them, come from an image and not from this machine. */
  default boolean usesImages() {
    return false;
  }

  /** One sentence for each limit that this runner cannot hold here, starting with its name. */
  List<String> unheldLimits(Limits limits);

  /**
   * Returns once the sandbox stands and the command is let go.
   *
   * @throws org.countersign.core.Refusal if the spec cannot be held or the sandbox cannot be set
   *     up. The command has then not run.
   */
  Sandbox start(SandboxSpec spec, Output output);

  /**
   * Takes over the run of this spec from a server that has left it or died. The output gets all its
   * writes again, as they first came. Empty if its command is not known to have started.
   */
  default Optional<Sandbox> adopt(SandboxSpec spec, Output output) {
    return Optional.empty();
  }

  /** When the server stops. */
  default void close() {}
}
