package org.countersign.core.serving;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The identity provider. The text form never holds the secret.
 *
 * @param cliClientId the public client of {@code countersign login}
 * @param audience what a token for the API must be meant for
 * @param groupPrefix a group whose name starts so is a seat by the rest of it, unless this is empty
 * @param groups the seats of groups that have other names
 */
public record OidcSettings(
    String issuer,
    String clientId,
    String clientSecret,
    String cliClientId,
    String audience,
    String scopes,
    String groupsClaim,
    String groupPrefix,
    Map<String, List<Seat>> groups) {
  public static final String CLIENT_ID = "countersign";
  public static final String CLI_CLIENT_ID = "countersign-cli";
  public static final String AUDIENCE = "countersign-api";
  public static final String GROUPS_CLAIM = "groups";
  public static final String GROUP_PREFIX = "/countersign/";

  /**
   * Below the public address: where the provider sends people after sign-in, and after sign-out.
   */
  public static final String CALLBACK_PATH = "/sign-in/callback";

  public static final String SIGNED_OUT_PATH = "/sign-in";

  /** Below the server's address: tells {@code countersign login} where to go. */
  public static final String DESCRIPTION_PATH = "/sign-in/oidc.json";

  /** Says which is meant, of somebody who is in several. */
  public static final String ORGANISATION_HEADER = "Countersign-Organisation";

  /** Groups that mean nothing here are left out. */
  public Set<Seat> seatsOf(Collection<String> names) {
    Set<Seat> seats = new HashSet<>();
    for (String name : names) {
      seats.addAll(groups.getOrDefault(name, List.of()));
      if (!groupPrefix.isEmpty() && name.startsWith(groupPrefix)) {
        Seat.parse(name.substring(groupPrefix.length())).ifPresent(seats::add);
      }
    }
    return seats;
  }

  /** Whether secrets may be sent there: over TLS, or to this machine. */
  public static boolean isConfidential(String url) {
    return url.matches(
        "https://[^\\s@]+|http://(localhost|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?([/?]\\S*)?");
  }

  @Override
  public String toString() {
    return issuer;
  }
}
