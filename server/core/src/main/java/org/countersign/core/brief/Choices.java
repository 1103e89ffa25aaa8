package org.countersign.core.brief;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;

/**
 * What a brief chooses in place of the defaults of its class and its repository.
 *
 * @param teamClass the team's own class, if it names one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Choices(
    @Nullable Tier tier,
    @Nullable Effort effort,
    @Nullable DataClass dataClass,
    @Nullable String teamClass,
    @Nullable Ordering ordering) {
  public static final Choices NONE = new Choices(null, null, null, null, null);

  /** The same, and it waits for these tasks. */
  public Choices after(List<String> tasks) {
    return new Choices(
        tier, effort, dataClass, teamClass, new Ordering(orderingOrPlain().priority(), tasks));
  }

  public Ordering orderingOrPlain() {
    return ordering == null ? Ordering.PLAIN : ordering;
  }

  /** A brief can raise its repository's class, and never lower it. */
  public DataClass dataIn(RepositorySpec repository) {
    DataClass least = DataClass.orDefault(repository.dataClass());
    return dataClass != null && dataClass.isAbove(least) ? dataClass : least;
  }
}
