package org.countersign.core.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.brief.PathRules;
import org.jspecify.annotations.Nullable;

/**
 * What the team file says of a bot's sandbox. Null stands for the default.
 *
 * @param read what it may read besides what it may write. By default, all.
 * @param write by default, all that it may read
 * @param denyRead in the place of {@link #DENIED_BY_DEFAULT}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BotSandbox(
    @Nullable Profile profile,
    @Nullable PathRules read,
    @Nullable PathRules write,
    @Nullable PathRules denyRead,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<NamedService> services,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) SortedMap<String, String> env,
    @Nullable KeptStorage storage) {
  public static final PathRules DENIED_BY_DEFAULT = PathRules.of(List.of("**/.env", "secrets/**"));
  public static final BotSandbox DEFAULT =
      new BotSandbox(null, null, null, null, List.of(), new TreeMap<>(), null);

  public BotSandbox {
    services = services == null ? List.of() : List.copyOf(services);
    env = Collections.unmodifiableSortedMap(env == null ? new TreeMap<>() : new TreeMap<>(env));
  }

  /** Null if it is not limited to some paths. */
  public @Nullable PathRules readable() {
    if (read == null) {
      return profile == Profile.EXCLUSIVE ? write : null;
    }
    return write == null ? read : read.and(write);
  }

  public PathRules denied() {
    return denyRead == null ? DENIED_BY_DEFAULT : denyRead;
  }
}
