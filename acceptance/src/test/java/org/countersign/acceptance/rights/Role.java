package org.countersign.acceptance.rights;

import java.util.EnumSet;
import java.util.Set;
import org.countersign.core.Named;

/** Somebody of the first organisation with this role and no other, or nobody at all. */
enum Role implements Named {
  OPERATOR,
  ADMIN,
  AUDITOR,
  TEAM_ADMIN,
  LEAD,
  APPROVER,
  MEMBER,
  /** Signed in, without any role. */
  BYSTANDER,
  NOBODY;

  /** A role's word, or that of a group. */
  static Set<Role> meantBy(String word) {
    return switch (word) {
      case "everybody" -> EnumSet.range(OPERATOR, BYSTANDER);
      case "readers" -> EnumSet.range(AUDITOR, MEMBER);
      case "roster" -> EnumSet.range(TEAM_ADMIN, MEMBER);
      case "no-single-role" -> Set.of();
      default ->
          Set.of(
              Named.parse(Role.class, word)
                  .orElseThrow(() -> new AssertionError("There is no role " + word)));
    };
  }
}
