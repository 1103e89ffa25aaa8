package org.countersign.core.peer;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.envelope.Kind;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Difference;
import org.jspecify.annotations.Nullable;

/**
 * What may pass between a team and one peer, in either direction.
 *
 * @param kinds of those that a person sends and applies
 * @param dataClass the highest
 * @param perHour how many envelopes the peer may send in an hour
 * @param encrypted whether bodies are encrypted to the peer
 * @param witness whether the two cosign each other's checkpoints
 */
public record PeerTerms(
    List<Kind> kinds,
    DataClass dataClass,
    int perHour,
    Instant expiresAt,
    PeerRoute route,
    boolean encrypted,
    boolean witness) {
  public static final List<Kind> KINDS = Stream.of(Kind.values()).filter(Kind::forPerson).toList();

  public PeerTerms {
    kinds = kinds.stream().distinct().sorted().toList();
  }

  /** With the new expiry if theirs has passed, since nobody pairs for the past. */
  public PeerTerms renewed(Instant now, Instant until) {
    return expiresAt.isAfter(now)
        ? this
        : new PeerTerms(kinds, dataClass, perHour, until, route, encrypted, witness);
  }

  /** Each term that is set, as text under its name in JSON. */
  public Map<String, String> members() {
    Map<String, String> members = new LinkedHashMap<>();
    members.put(
        "kinds",
        kinds.isEmpty()
            ? "none"
            : kinds.stream().map(Kind::word).collect(Collectors.joining(", ")));
    members.put("data_class", dataClass.word());
    members.put("per_hour", Integer.toString(perHour));
    members.put("expires_at", expiresAt.toString());
    members.put("way", route.way().word());
    members.compute("address", (_, _) -> route.address());
    members.compute("credential_secret", (_, _) -> route.credentialSecret());
    members.compute("host_key", (_, _) -> route.hostKey());
    members.put("encrypted", Boolean.toString(encrypted));
    members.put("witness", Boolean.toString(witness));
    return members;
  }

  /** Each term that differs, as a request shows it: with ! in front if it is looser. */
  public List<String> differencesFrom(@Nullable PeerTerms earlier) {
    Map<String, String> old = earlier == null ? Map.of() : earlier.members();
    Map<String, String> wanted = members();
    return Stream.concat(wanted.keySet().stream(), old.keySet().stream())
        .distinct()
        .filter(name -> !Objects.equals(old.get(name), wanted.get(name)))
        .map(name ->
            (earlier == null || looserThan(earlier).contains(name) ? "! " : "  ")
                + new Difference(List.of(name), old.get(name), wanted.get(name)).line())
        .toList();
  }

  /** The members in which these terms allow something that the earlier ones did not. */
  public List<String> looserThan(PeerTerms earlier) {
    Map<String, Boolean> looser = new LinkedHashMap<>();
    looser.put("kinds", !earlier.kinds.containsAll(kinds));
    looser.put("data_class", dataClass.isAbove(earlier.dataClass));
    looser.put("per_hour", perHour > earlier.perHour);
    looser.put("expires_at", expiresAt.isAfter(earlier.expiresAt));
    for (String member : List.of("way", "address", "credential_secret", "host_key")) {
      looser.put(
          member,
          route.way() != Way.HAND
              && !Objects.equals(members().get(member), earlier.members().get(member)));
    }
    looser.put("encrypted", earlier.encrypted && !encrypted);
    looser.put("witness", witness && !earlier.witness);
    return looser.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }
}
