package org.countersign.core.goal;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * One task of a plan.
 *
 * @param wave from 1; it starts once all of the wave before it are done
 * @param paths empty if it changes no file
 * @param depends names in the plan
 * @param brief exactly what will be submitted
 */
public record PlannedTask(
    String name,
    int wave,
    String objective,
    @JsonProperty("class") String briefClass,
    PathRules paths,
    List<String> depends,
    @Nullable DataClass dataClass,
    String brief) {

  PlannedTask inWave(int number) {
    return new PlannedTask(name, number, objective, briefClass, paths, depends, dataClass, brief);
  }
}
