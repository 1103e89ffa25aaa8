package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.git.Clones;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.git.Mailbox;
import org.countersign.app.git.Remote;
import org.countersign.core.CommitId;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Envelopes;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.peer.PublicKeys;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.team.DataClass;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/**
 * Pulls of a long mailbox over git's HTTP on loopback. A pull checks, decrypts, scans and holds
 * each envelope, and pushes a receipt for it. A plain fetch only copies it.
 */
final class PostBench {
  private static final int ENVELOPES =
      Integer.parseInt(System.getenv().getOrDefault("COUNTERSIGN_BENCH_ENVELOPES", "10000"));
  private static final int NEW = 5;
  private static final int LATER_PULLS = 3;
  private static final String TOKEN = "opens-the-mailbox";
  private static final String SENDER = "alder";
  private static final String TEXT =
      "A page of the order list holds at most 50 orders.\n".repeat(20);

  private record Times(double pull, double fetch) {
    Bench.Row row(String what, double target) {
      return Bench.Row.of(
          String.format(Locale.ROOT, "%s (git fetch: %.2f s)", what, fetch), pull, target, "s");
    }
  }

  private final SigningKey key = SigningKey.generate(SENDER);
  private final SampleTeam team;
  private final Mailbox mailbox;
  private final String url;
  private final Path copy;
  private final PeerCard receiver;
  private @Nullable CommitId tip;
  private int seq;

  private PostBench(SampleTeam team, Mailbox mailbox, String url) {
    this.team = team;
    this.mailbox = mailbox;
    this.url = url;
    copy = team.folder().resolve("copy.git");
    SampleTeam.gitIn(team.folder(), "init", "-q", "--bare", copy.toString());
    receiver =
        PeerCard.read(
            team.cli("peer", "init", "--name", "birch").exits(0).json().path("card").asString());
  }

  static List<Bench.Row> measure() throws IOException {
    try (Installation installation = new Installation()) {
      System.err.println("Starting a server for the mailbox");
      installation.up();
      return measure(installation);
    }
  }

  static List<Bench.Row> measure(Installation installation) throws IOException {
    SampleTeam team = new SampleTeam(installation).apply();
    SampleTeam.gitIn(team.folder(), "init", "-q", "--bare", "box.git");
    try (GitHttpServer server = new GitHttpServer(team.folder(), TOKEN, null)) {
      String url = server.url() + "/box.git";
      Remote remote = new Remote(url, TOKEN, null);
      try (Mailbox mailbox =
          new Clones(team.folder().resolve("cache"))
              .mailbox(UUID.randomUUID(), remote, Dialect.COUNTERSIGN.namespace())) {
        return new PostBench(team, mailbox, url).rows();
      }
    }
  }

  private List<Bench.Row> rows() {
    pair();
    Times first = pull(ENVELOPES);
    Times later =
        Stream.generate(() -> pull(NEW))
            .limit(LATER_PULLS)
            .sorted(Comparator.comparingDouble(Times::pull))
            .toList()
            .get(LATER_PULLS / 2);
    String all = String.format(Locale.ROOT, "%,d envelopes", ENVELOPES);
    return List.of(
        first.row("a pull of " + all, 120),
        later.row("a later pull of " + NEW + " new ones, median", 2));
  }

  private void pair() {
    PublicKeys keys =
        new PublicKeys(
            SshSignature.publicKeyLine(key.verifierKey()),
            AgeIdentity.generate().recipient().toString(),
            SigningKey.generate("countersign/" + UUID.randomUUID()).verifierKey().toString(),
            new WitnessKey(SigningKey.generate("witness").verifierKey()).toString());
    PeerCard card = new PeerCard(SENDER, 1, keys, null, null);
    Path file = SampleTeam.write(team.folder().resolve("alder.card"), card.signedBy(key));
    team.secret("BOX", TOKEN)
        .cli(
            "peer",
            "add",
            file.toString(),
            "--fingerprint",
            card.fingerprint(),
            "--way",
            "mailbox",
            "--address",
            url,
            "--credential-secret",
            "BOX",
            "--per-hour",
            "100000",
            "--witness",
            "false")
        .exits(0);
  }

  private Times pull(int count) {
    System.err.printf("Pulling %d envelopes%n", count);
    AgeRecipient recipient = AgeRecipient.parse(receiver.keys().age());
    List<Mailbox.Letter> letters = new ArrayList<>();
    Instant first = Instant.now().minusSeconds(count);
    for (int i = 0; i < count; i++) {
      seq++;
      Body body = new Body.Knowledge("page-%d.md".formatted(seq), TEXT);
      Envelope envelope =
          Envelope.of(
              Dialect.COUNTERSIGN,
              SENDER,
              receiver.name(),
              seq,
              first.plusSeconds(i),
              DataClass.INTERNAL,
              null,
              body);
      letters.add(
          new Mailbox.Letter(
              envelope.id(), envelope.at(), Envelopes.seal(envelope, key, recipient)));
    }
    // This puts the timer's pull off for a minute, so that it takes none of them.
    team.cli("envelope", "pull").exits(0);
    tip = mailbox.append(SENDER, tip, letters).orElseThrow();

    long start = System.nanoTime();
    String ref = Dialect.COUNTERSIGN.ref(SENDER);
    SampleTeam.gitIn(
        copy, "fetch", "-q", url.replace("://", "://x:" + TOKEN + "@"), ref + ":" + ref);
    long fetched = System.nanoTime();
    Ran pulled = team.cli("envelope", "pull");
    // The timer may be pushing the last of the receipts.
    Installation.await(
        "the receipts",
        () -> team.cli("envelope", "outbox").json().at("/ways/0/waiting").asInt() == 0);
    long end = System.nanoTime();
    assertThat(pulled.exits(0).json().at("/peers/0/arrived/held").size()).isEqualTo(count);
    return new Times((end - fetched) / 1e9, (fetched - start) / 1e9);
  }
}
