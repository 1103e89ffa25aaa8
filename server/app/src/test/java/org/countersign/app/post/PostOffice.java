package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.peer.Pairings;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.file.NewFile;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;
import org.countersign.core.team.DataClass;

/** One side of a pair, as the tests of the post use it. */
record PostOffice(Side side) {
  static final String TOKEN = "opens-the-mailbox";

  /** A bare repository, {@code box.git} in the folder, behind the real git's HTTP. */
  static GitHttpServer mailbox(Path folder) throws IOException {
    TestTeam.run(folder, "git", "init", "-q", "--bare", "box.git");
    return new GitHttpServer(folder, TOKEN, null);
  }

  /** It sends no checkpoints, so that a test sees only its own envelopes. */
  static PostOffice quiet(Side own, Side peer) {
    PostOffice office = new PostOffice(own);
    office.terms(peer.name(), "{\"witness\": false}");
    return office;
  }

  static void later(Duration time, Runnable work) {
    TestClock.advance(Thread.currentThread(), time);
    try {
      work.run();
    } finally {
      TestClock.advance(Thread.currentThread(), time.negated());
    }
  }

  String name() {
    return side.name();
  }

  void terms(String peer, String json) {
    assertThat(
            side.get(Pairings.class)
                .setTerms(side.lead(), name(), peer, PairedTeams.terms(json))
                .applied())
        .isTrue();
  }

  void useMailbox(String peer, GitHttpServer server) {
    side.get(SecretChanges.class).set(side.lead(), name(), "BOX", TOKEN);
    terms(
        peer,
        "{\"way\": \"mailbox\", \"address\": \"%s/box.git\", \"credential_secret\": \"BOX\"}"
            .formatted(server.url()));
  }

  void useInbox(String peer, String url) {
    terms(peer, "{\"way\": \"https\", \"address\": \"%s\"}".formatted(url));
  }

  StoredEnvelope send(String peer, String text) {
    return send(peer, text, DataClass.INTERNAL, Subject.TEAM);
  }

  StoredEnvelope send(String peer, String text, DataClass dataClass, Subject subject) {
    Body body = new Body.Knowledge(UUID.randomUUID() + ".md", text);
    return side.locked(team ->
        side.get(Outbox.class)
            .queue(team, side.lead().actor(), peer, body, dataClass, null, subject));
  }

  byte[] line(StoredEnvelope stored) {
    return side.inTransaction(tx -> side.get(StoredEnvelopes.class).line(tx, side.id(), stored))
        .getBytes(UTF_8);
  }

  Arrival take(byte[] line) {
    return side.get(Arrivals.class).take(side.id(), Way.HAND, line);
  }

  PeerInbox.Answer atInbox(byte[] line) {
    try {
      return side.get(PeerInbox.class)
          .take(side.id().team().toString(), new ByteArrayInputStream(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String export(String peer) {
    return side.get(ByHand.class).export(side.lead(), name(), peer, false).text();
  }

  Tally importFile(String text) {
    return importFile(text.getBytes(UTF_8));
  }

  Tally importFile(byte[] content) {
    return side.get(ByHand.class).take(side.lead(), name(), NewFile.of("in.jsonl", content));
  }

  Pulled.FromPeer pull(String peer) {
    return side.get(Post.class).pull(side.lead(), name(), peer).peers().getFirst();
  }

  void round() {
    side.get(Courier.class).round(side.id());
  }

  void apply(String envelope) {
    side.get(Quarantine.class).apply(side.lead(), name(), envelope, null);
  }

  void decline(String envelope) {
    side.get(Quarantine.class).decline(side.lead(), name(), envelope, "Not now.", null);
  }

  OutboxView view() {
    return side.get(Post.class).outbox(side.lead(), name());
  }

  /** Of a person's kinds, oldest first. */
  List<StoredEnvelope> stored(boolean incoming) {
    return side.inTransaction(tx ->
        StoredEnvelope.where(
            tx, side.id(), "incoming = ? and number is not null order by number", incoming));
  }

  List<EnvelopeState> states(boolean incoming) {
    return stored(incoming).stream().map(StoredEnvelope::state).toList();
  }

  List<String> kinds(String chain) {
    return side.inTransaction(tx -> side.get(Ledger.class).chain(tx, side.id(), chain)).stream()
        .map(RecordedEntry::kind)
        .toList();
  }

  long count(String rows) {
    return side.inTransaction(tx -> tx.one("select count(*) from " + rows, row -> row.getLong(1)));
  }
}
