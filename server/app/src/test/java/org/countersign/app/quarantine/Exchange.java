package org.countersign.app.quarantine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.countersign.app.authority.Inbox;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.post.Arrivals;
import org.countersign.app.post.Outbox;
import org.countersign.core.Json;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Envelopes;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.DataClass;

/** Two paired teams, of which birch reads what alder and a WOUF team send it. */
public final class Exchange {
  public final Side alder;
  public final Side birch;

  private final SigningKey woufKey = SigningKey.generate("wouf");
  private long woufSeq;

  public Exchange(Path folder) {
    PairedTeams teams = PairedTeams.together(folder);
    alder = teams.alder();
    birch = teams.birch();
  }

  /** As the API takes it. */
  public static String send(Side from, Object... members) {
    return get(Letters.class).send(from.lead(), from.name(), letter(members)).id();
  }

  static Letter letter(Object... members) {
    Map<Object, Object> json = new HashMap<>();
    for (int at = 0; at < members.length; at += 2) {
      json.put(members[at], members[at + 1]);
    }
    return Json.MAPPER.convertValue(json, Letter.class);
  }

  /** Gives birch a body that alder's own checks have not seen, and returns its id there. */
  public String arrive(Body body) {
    return arrive(body, DataClass.INTERNAL);
  }

  String arrive(Body body, DataClass dataClass) {
    alder.locked(team ->
        get(Outbox.class)
            .queue(team, alder.lead().actor(), "birch", body, dataClass, null, Subject.TEAM));
    return carry(alder, birch).getLast();
  }

  /** Takes all that is queued to the other side, and returns the ids of what is held there. */
  static List<String> carry(Side from, Side to) {
    List<byte[]> lines =
        from.inTransaction(tx ->
            tx.list(
                "with gone as (update envelope set state = 'SENT' where state = 'QUEUED' and peer = ? returning seq, line) select line from gone order by seq",
                row -> row.getString(1).getBytes(UTF_8),
                to.name()));
    return get(Arrivals.class).take(to.id(), Way.HAND, lines).stream()
        .map(Arrival::name)
        .filter(Objects::nonNull)
        .toList();
  }

  void pairWouf(String terms) {
    birch.pairWouf("wouf", SshKey.of(woufKey.verifierKey()).line(), PairedTeams.terms(terms));
  }

  String arriveFromWouf(Body body) {
    Envelope envelope =
        Envelope.of(
            Dialect.WOUF,
            "wouf",
            "birch",
            ++woufSeq,
            Instant.now(),
            DataClass.INTERNAL,
            null,
            body);
    Arrival arrival =
        get(Arrivals.class)
            .take(birch.id(), Way.HAND, Envelopes.seal(envelope, woufKey, null).getBytes(UTF_8));
    assertThat(arrival.reason()).isNull();
    return arrival.name();
  }

  void allow(String terms) {
    alder.setTerms(birch, terms);
    birch.setTerms(alder, terms);
  }

  public EnvelopeView read(String id) {
    return get(Quarantine.class).get(birch.lead(), "birch", id);
  }

  /** Returns the id of what it has made. */
  public String apply(String id) {
    return get(Quarantine.class).apply(birch.lead(), "birch", id, null).envelope().made();
  }

  public void decline(String id, String reason) {
    get(Quarantine.class).decline(birch.lead(), "birch", id, reason, null);
  }

  static List<String> inbox(Caller person) {
    return get(Inbox.class).of(person).items().stream()
        .map(item -> item.need().word() + " " + item.id())
        .toList();
  }

  /** The same person, with a token that cannot approve. */
  static Caller token(Caller person) {
    return new Caller(
        person.organisation(),
        person.person(),
        new TokenLimits(Set.of(Scope.READ, Scope.WORK), false, null));
  }
}
