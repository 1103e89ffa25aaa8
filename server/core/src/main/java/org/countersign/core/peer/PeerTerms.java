package org.countersign.core.peer;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.envelope.Kind;
import org.countersign.core.team.DataClass;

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

  /** The members in which these terms allow something that the earlier ones did not. */
  public List<String> looserThan(PeerTerms earlier) {
    Map<String, Boolean> looser = new LinkedHashMap<>();
    looser.put("kinds", !earlier.kinds.containsAll(kinds));
    looser.put("data_class", dataClass.isAbove(earlier.dataClass));
    looser.put("per_hour", perHour > earlier.perHour);
    looser.put("expires_at", expiresAt.isAfter(earlier.expiresAt));
    looser.put("route", route.way() != Way.HAND && !route.equals(earlier.route));
    looser.put("encrypted", earlier.encrypted && !encrypted);
    looser.put("witness", witness && !earlier.witness);
    return looser.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).toList();
  }
}
