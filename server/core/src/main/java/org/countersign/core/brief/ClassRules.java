package org.countersign.core.brief;

import java.util.List;
import java.util.Map;

/**
 * What a team has to say about the class of a brief.
 *
 * @param own the team's classes, each with the pack's class that it counts as
 * @param takesAnyName where the team is not known, so that any name may be one of its classes
 */
public record ClassRules(
    Map<String, BriefClass> own, SensitivePaths sensitive, boolean takesAnyName) {
  /** The pack's classes alone. */
  public static final ClassRules NONE =
      new ClassRules(Map.of(), SensitivePaths.of(List.of()), false);

  /** For a brief that the server has judged, or is yet to. */
  public static final ClassRules ANY_TEAM = new ClassRules(Map.of(), NONE.sensitive, true);
}
