package org.countersign.core.serving;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a group stands for: {@code operator}, {@code ORG}, {@code ORG/admin}, {@code ORG/auditor} or
 * {@code ORG/TEAM/ROLE}. Each lets its people into the organisation.
 *
 * @param role in the team if there is one, and else in the organisation
 */
public record Seat(String organisation, @Nullable String team, @Nullable String role) {
  public static final String FIRST_ORGANISATION = "default";
  public static final String FORMS = "operator, ORG, ORG/admin, ORG/auditor or ORG/TEAM/ROLE";

  private static final String OPERATOR = "operator";
  private static final Pattern FORM =
      Pattern.compile(
          "([a-z0-9][a-z0-9-]{0,39})(?:/(admin|auditor)|/([a-z0-9][a-z0-9._-]{0,79})/(admin|lead|approver|member))?",
          Pattern.CASE_INSENSITIVE);

  public static Optional<Seat> parse(String text) {
    // Matched first, so that no letter of another alphabet turns into one of these.
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String organisation = lower(parts.group(1));
    if (organisation.equals(OPERATOR)) {
      return text.contains("/")
          ? Optional.empty()
          : Optional.of(new Seat(FIRST_ORGANISATION, null, OPERATOR));
    }
    return Optional.of(
        parts.group(3) != null
            ? new Seat(organisation, lower(parts.group(3)), lower(parts.group(4)))
            : new Seat(organisation, null, parts.group(2) == null ? null : lower(parts.group(2))));
  }

  private static String lower(String word) {
    return word.toLowerCase(Locale.ROOT);
  }
}
