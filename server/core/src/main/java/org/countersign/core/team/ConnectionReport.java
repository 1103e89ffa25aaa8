package org.countersign.core.team;

import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * Whether the server got through to a provider, a connector or a repository.
 *
 * @param code of the refusal, if it did not
 * @param models those that a provider lists
 */
public record ConnectionReport(
    Kind kind,
    String name,
    boolean works,
    @Nullable String code,
    String detail,
    List<String> models) {
  /** What was tried. */
  public enum Kind implements Named {
    REPOSITORY,
    PROVIDER,
    CONNECTOR
  }
}
