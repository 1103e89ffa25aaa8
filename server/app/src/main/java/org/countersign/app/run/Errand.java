package org.countersign.app.run;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.brief.Choices;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;

/**
 * What a task adds to the terms of its runs.
 *
 * @param access the hosts that a person has allowed it, by the id of each access
 */
public record Errand(DataClass data, SortedMap<String, List<String>> access) {
  /** For a run that knows of no task. */
  public static Errand in(RepositorySpec repository) {
    return new Errand(Choices.NONE.dataIn(repository), new TreeMap<>());
  }
}
