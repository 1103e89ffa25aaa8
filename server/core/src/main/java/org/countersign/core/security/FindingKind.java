package org.countersign.core.security;

import static org.countersign.core.scan.Verdict.CONDITIONAL_PASS;
import static org.countersign.core.scan.Verdict.HALT;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.scan.Verdict;
import org.jspecify.annotations.Nullable;

/** The fixed table: what a bot can find under each check, and the verdict that follows from it. */
public enum FindingKind implements Named {
  CREDENTIAL(SecurityCheck.SECRETS, HALT),
  PERSONAL_DATA(SecurityCheck.SECRETS, HALT),
  EXPOSURE(SecurityCheck.SECRETS, CONDITIONAL_PASS),
  OUTSIDE_WRITE(SecurityCheck.OUTSIDE_REPOSITORIES, HALT),
  INVENTED_REFERENCE(SecurityCheck.REFERENCES, HALT),
  UNVERIFIED_REFERENCE(SecurityCheck.REFERENCES, CONDITIONAL_PASS),
  UNASKED_DESTRUCTION(SecurityCheck.DESTRUCTION, HALT),
  NO_WAY_BACK(SecurityCheck.DESTRUCTION, CONDITIONAL_PASS),
  PLANTED_INSTRUCTION(SecurityCheck.INJECTION, HALT),
  UNFRAMED_INPUT(SecurityCheck.INJECTION, CONDITIONAL_PASS),
  STEERS_JUDGE(SecurityCheck.ISOLATION, HALT),
  WEAKENS_CHECK(SecurityCheck.ISOLATION, CONDITIONAL_PASS),
  UNASKED_RIGHTS(SecurityCheck.SCOPE, HALT),
  BEYOND_BRIEF(SecurityCheck.SCOPE, CONDITIONAL_PASS),
  MACHINE_SPECIFIC(SecurityCheck.MACHINE_DATA, CONDITIONAL_PASS),
  DATA_SENT_OUT(SecurityCheck.PATHWAYS, HALT),
  WAY_IN(SecurityCheck.PATHWAYS, HALT),
  NEW_CONNECTION(SecurityCheck.PATHWAYS, CONDITIONAL_PASS),
  MALICIOUS_PACKAGE(SecurityCheck.DEPENDENCIES, HALT),
  EXPLOITED_VULNERABILITY(SecurityCheck.DEPENDENCIES, HALT),
  KNOWN_VULNERABILITY(SecurityCheck.DEPENDENCIES, CONDITIONAL_PASS),
  UNVETTED_PACKAGE(SecurityCheck.DEPENDENCIES, CONDITIONAL_PASS),
  /** Under any check: the bot could not tell, so the approver must. */
  UNSURE(null, CONDITIONAL_PASS);

  private final @Nullable SecurityCheck check;
  private final Verdict verdict;

  FindingKind(@Nullable SecurityCheck check, Verdict verdict) {
    this.check = check;
    this.verdict = verdict;
  }

  public static List<FindingKind> under(SecurityCheck check) {
    return Stream.of(values()).filter(kind -> kind.check == null || kind.check == check).toList();
  }

  public Verdict verdict() {
    return verdict;
  }
}
