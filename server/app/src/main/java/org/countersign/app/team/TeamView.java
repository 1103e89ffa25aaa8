package org.countersign.app.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/**
 * A team as people and scripts see it. {@code kept} names the repositories that the server keeps.
 */
public record TeamView(
    String name,
    List<String> repositories,
    List<Bot> bots,
    List<Secret> secrets,
    List<String> kept) {
  /** One of its bots, with the release of its CLI if it names one. */
  public record Bot(
      String name,
      Role role,
      Harness harness,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String version) {
    public Bot(String name, Role role, Harness harness) {
      this(name, role, harness, null);
    }
  }

  /** A secret that the team file names, or that was set. Its value is never shown. */
  public record Secret(String name, boolean set) {}
}
