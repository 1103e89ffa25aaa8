package org.countersign.app.task;

import java.util.Map;
import java.util.Optional;
import org.countersign.app.forge.Forge;
import org.countersign.core.CommitId;

/**
 * A repository on a forge, as its people see it. Its branch {@code main} requires the status {@link
 * Forge#STATUS}.
 */
public interface TestForge {
  /** For the team file. */
  String url();

  /** The team file's {@code forge}, with {@code api_url} and {@code project}. */
  Map<String, Object> keys();

  /** The server's, for git and for the API. */
  String token();

  /** With the credential of a person who may push to any branch. */
  String personsUrl();

  /** The forge's own CI reports. */
  void report(CommitId commit, String check, Forge.Check.State state);

  /** Our status of the commit. Empty if it has none. */
  Optional<Forge.Check.State> status(CommitId commit);

  String body(long pullRequest);

  boolean isOpen(long pullRequest);

  /** A person closes it. */
  void close(long pullRequest);

  /**
   * A person tries to merge it, under the branch's protection. Returns whether that went through.
   */
  boolean merge(long pullRequest);

  /** Lifts the protection. */
  void unprotect();
}
