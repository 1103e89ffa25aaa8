package org.countersign.core.sandbox;

import java.util.List;

/** What holds sandboxes. */
public interface Runner {
  /** As stored in a run's record, such as {@code local}. */
  String name();

  /** The digest of the programs that a sandbox sees, as {@code sha256:} and hex. */
  String image();

  /** One sentence for each limit that this runner cannot hold here, starting with its name. */
  List<String> unheldLimits(Limits limits);

  /**
   * Returns once the sandbox stands and the command is let go.
   *
   * @throws org.countersign.core.Refusal if the spec cannot be held or the sandbox cannot be set
   *     up. The command has then not run.
   */
  Sandbox start(SandboxSpec spec, Output output);
}
