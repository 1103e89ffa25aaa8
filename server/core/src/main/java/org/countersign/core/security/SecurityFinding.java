package org.countersign.core.security;

/** One thing that the security bot found. Only {@code detail} is in its own words. */
public record SecurityFinding(SecurityCheck check, FindingKind kind, String detail) {
  public String line() {
    return check.word() + "/" + kind.word() + ": " + detail;
  }

  public SecurityFinding saying(String other) {
    return new SecurityFinding(check, kind, other);
  }
}
