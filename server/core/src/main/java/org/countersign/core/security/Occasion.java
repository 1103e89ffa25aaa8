package org.countersign.core.security;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.dependency.Manifests;
import org.countersign.core.task.GateResult;

/** Why a commit needs a security verdict. */
public enum Occasion implements Named {
  SECURITY_CLASS("The brief has the class security."),
  TRUST_ROOT("It changes files from which bots take instructions."),
  DEPENDENCIES("It changes a dependency manifest or lock file."),
  DESTRUCTIVE("It deletes files in bulk."),
  CROSS_TEAM("It goes into another team's repository.");

  private final String reason;

  Occasion(String reason) {
    this.reason = reason;
  }

  /** Those of a commit that touches these paths. */
  public static List<Occasion> of(
      BriefClass briefClass, boolean crossesTeams, GateResult gate, List<String> touched) {
    return Stream.of(values())
        .filter(occasion ->
            switch (occasion) {
              case SECURITY_CLASS -> briefClass == BriefClass.SECURITY;
              case TRUST_ROOT -> !gate.trustRootsChanged().isEmpty();
              case DEPENDENCIES -> touched.stream().anyMatch(Manifests::includes);
              case DESTRUCTIVE -> gate.filesDeleted() >= GateResult.BULK;
              case CROSS_TEAM -> crossesTeams;
            })
        .toList();
  }

  public String reason() {
    return reason;
  }
}
