package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.Installation.await;

import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.app.git.GitHttpServer;
import org.countersign.core.Json;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A team of the shared installation gives work to three teams of a second one, each by another way.
 * The shared server trusts no test's certificate, so only the way back from the second has TLS.
 */
@Slow
class FederationIT {
  @RegisterExtension
  static final Chromium CHROMIUM = new Chromium(Installation::shared, () -> "http://127.0.0.1:");

  private static final String TOKEN = "mailbox-token";

  private final Map<Way, SampleTeam> peers = new EnumMap<>(Way.class);
  private final Installation second = new Installation();
  private SampleTeam home;

  @AfterEach
  void stop() {
    second.close();
    // Or the shared server would go on asking a mailbox that is gone.
    peers
        .values()
        .forEach(peer -> home.cli("peer", "revoke", peer.name, "--reason", "The test is over."));
  }

  @Test
  void workGoesRoundByMailboxHttpsAndFile() throws IOException {
    Ran.program(
            second.folder(),
            Map.of(),
            List.of(
                "sh",
                "-ec",
                """
                openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test \\
                  -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem
                mkdir -m 700 home
                echo ca_bundle=../tls.pem > home/network.conf
                git init -q --bare mailbox.git
                """))
        .exits(0);
    CompletableFuture<Void> starting = CompletableFuture.runAsync(second::up);
    home = new SampleTeam(Installation.shared()).apply();
    Visitor lead = CHROMIUM.signIn(at(home, "peers")).press("Make the card");
    starting.join();
    for (Way way : Way.values()) {
      SampleTeam peer =
          new SampleTeam(second, "by-" + way.word())
              .worker("echo done > docs/%s.md".formatted(way.word()));
      peer.remoteGit("fetch", home.remote().toString(), "+main:main");
      peer.repository.put("deliver", "branch");
      peers.put(way, peer.apply());
    }

    try (GitHttpServer git = new GitHttpServer(second.folder(), TOKEN, null);
        TlsProxy front = new TlsProxy(second.folder());
        KillingRelay relay = new KillingRelay(second)) {
      front.forwardTo(URI.create(Installation.shared().url()).getAuthority());
      pairInTheBrowser(lead, relay.url(), front.url());
      home.pairWith(peers.get(Way.HAND));
      home.secret("MAILBOX", TOKEN)
          .pairWith(
              peers.get(Way.MAILBOX).secret("MAILBOX", TOKEN),
              "--way",
              "mailbox",
              "--address",
              git.url() + "/mailbox.git",
              "--credential-secret",
              "MAILBOX");

      sendBriefs(relay);
      Map<Way, String> theirs =
          each(way -> apply(peers.get(way), held(way, home, peers.get(way), Kind.BRIEF)));
      theirs.forEach((way, task) -> approve(peers.get(way), task));
      theirs.forEach(this::sendResult);
      Map<Way, String> results = each(way -> held(way, peers.get(way), home, Kind.RESULT));
      Map<Way, String> ours =
          each(way ->
              way == Way.HTTPS
                  ? applyInTheBrowser(lead, results.get(way))
                  : apply(home, results.get(way)));
      ours.values().forEach(task -> approve(home, task));

      for (Way way : Way.values()) {
        assertProved(way, ours.get(way), results.get(way));
        await(
            "the receipt for the result",
            () ->
                states(way, home, peers.get(way), Kind.RESULT)
                    .equals(List.of(EnvelopeState.APPLIED)));
        assertThat(envelopes(peers.get(way), home, Kind.BRIEF)).hasSize(1);
        assertThat(envelopes(home, peers.get(way), Kind.BRIEF))
            .extracting(EnvelopeLine::state)
            .containsExactly(EnvelopeState.APPLIED);
      }
      assertThat(SampleTeam.gitIn(second.folder().resolve("mailbox.git"), "log", "--all", "-p"))
          .contains(home.name)
          .doesNotContain("Write a note");
    }
  }

  private void pairInTheBrowser(Visitor lead, String theirServer, String ownServer)
      throws IOException {
    SampleTeam peer = peers.get(Way.HTTPS);
    Visitor other = CHROMIUM.signIn(second, at(peer, "peers")).press("Make the card");
    Card ownCard = Card.shownTo(lead, home.folder());
    Card theirCard = Card.shownTo(other, peer.folder());
    add(lead, theirCard, theirServer + inboxOf(peer));
    add(other, ownCard, ownServer + inboxOf(home));
    other.page().context().close();
  }

  /** A card as its own lead has it: the file to send, and the fingerprint to read out. */
  private record Card(String text, String fingerprint) {
    static Card shownTo(Visitor lead, Path folder) throws IOException {
      String fingerprint = lead.panel("Your card").locator(".fingerprint").innerText();
      return new Card(Files.readString(lead.download("Download the card", folder)), fingerprint);
    }
  }

  private static void add(Visitor lead, Card card, String inbox) {
    lead.press("Add a peer").fill("The peer's card", card.text()).confirm("Continue");
    assertThat(lead.dialog().locator(".fingerprint").first()).hasText(card.fingerprint());
    lead.tick("Their lead has told me the same fingerprint", true)
        .choose("How envelopes travel", "From server to server, over HTTPS")
        .rest()
        .fill("Address", inbox)
        .confirm("Request the pairing");
    assertThat(lead.find("main")).containsText("Paired");
  }

  private void sendBriefs(KillingRelay relay) {
    String brief = SampleTeam.write(home.folder().resolve("brief.md"), SampleTeam.BRIEF).toString();
    peers
        .values()
        .forEach(peer -> home.cli("envelope", "send", "brief", brief, "--to", peer.name).exits(0));
    await("the kill", relay::hasKilled);
    peers.get(Way.HTTPS).cli("task", "list").exits(3);
    assertThat(envelopes(home, peers.get(Way.HTTPS), Kind.BRIEF))
        .extracting(EnvelopeLine::state)
        .containsExactly(EnvelopeState.QUEUED);
    second.up();
  }

  private void sendResult(Way way, String task) {
    SampleTeam peer = peers.get(way);
    TaskView merged = peer.settled(task);
    assertThat(merged.state()).as(merged.reason()).isEqualTo(TaskState.MERGED);
    if (way != Way.HTTPS) {
      peer.cli(
              "handoff",
              "result",
              task,
              "--commit",
              peer.cli("handoff", "result", task).exits(0).json().path("commit").asString())
          .exits(0);
      return;
    }
    Visitor lead = CHROMIUM.signIn(second, at(peer, "tasks/" + task));
    lead.press("Send the result");
    assertThat(lead.dialog()).containsText("docs/https.md");
    assertThat(lead.dialog()).containsText("checker");
    lead.confirm("Send");
    assertThat(lead.find("h1")).containsText("Thread");
    lead.page().context().close();
  }

  private String applyInTheBrowser(Visitor lead, String result) {
    lead.go(at(home, "quarantine/" + result));
    assertThat(lead.find("main")).containsText("The bundle is sound");
    assertThat(lead.panel("Changes")).containsText("docs/https.md");
    lead.confirm("Apply");
    String task = envelopes(home, peers.get(Way.HTTPS), Kind.RESULT).getFirst().made();
    lead.follow(task);
    assertThat(lead.panel("Work by a peer")).containsText("by-https has returned this change.");
    lead.follow("Open the thread");
    assertThat(lead.the(AriaRole.LINK, task)).isVisible();
    lead.page().context().close();
    return task;
  }

  private void assertProved(Way way, String task, String result) {
    TaskView merged = home.settled(task);
    assertThat(merged.state()).as(merged.reason()).isEqualTo(TaskState.MERGED);
    assertThat(home.remoteGit("show", "main:docs/%s.md".formatted(way.word()))).isEqualTo("done");
    Path theirs = home.folder().resolve(result + ".evidence.json");
    String digest =
        home.cli("handoff", "evidence", result, "--out", theirs.toString())
            .exits(0)
            .json()
            .path("sha256")
            .asString();
    peers.get(way).verify(theirs).exits(0);
    assertThat(home.verify(home.evidence(task)).exits(0).out()).contains(digest);
  }

  /** Returns the name that the envelope has in its recipient's quarantine. */
  private String held(Way way, SampleTeam from, SampleTeam to, Kind kind) {
    await(
        "the %s by %s".formatted(kind.word(), way.word()),
        () -> !states(way, from, to, kind).isEmpty());
    return envelopes(to, from, kind).getFirst().id();
  }

  /** Those of the recipient's envelopes, once what waits has been carried or hurried along. */
  private List<EnvelopeState> states(Way way, SampleTeam from, SampleTeam to, Kind kind) {
    if (way == Way.HAND) {
      String file = from.folder().resolve("carried.jsonl").toString();
      from.cli("envelope", "export", to.name, "--out", file).exits(0);
      to.cli("envelope", "import", file);
    } else {
      from.cli("envelope", "pull", to.name);
      to.cli("envelope", "pull", from.name);
    }
    return envelopes(to, from, kind).stream().map(EnvelopeLine::state).toList();
  }

  private static List<EnvelopeLine> envelopes(SampleTeam team, SampleTeam peer, Kind kind) {
    return Json.read(
            team.cli("envelope", "list", "--all").exits(0).out(), EnvelopeLine.EnvelopeList.class)
        .envelopes()
        .stream()
        .filter(line -> line.peer().equals(peer.name) && line.kind() == kind)
        .toList();
  }

  private static String apply(SampleTeam team, String envelope) {
    return team.cli("envelope", "apply", envelope)
        .exits(0)
        .json()
        .path("envelope")
        .path("made")
        .asString();
  }

  private static void approve(SampleTeam team, String id) {
    TaskView task = team.settled(id);
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    team.cli("task", "approve", id, "--commit", task.head().hex()).exits(0);
  }

  private static String inboxOf(SampleTeam team) {
    return team.cli("envelope", "outbox").exits(0).json().path("inbox_path").asString();
  }

  private static String at(SampleTeam team, String page) {
    return "/teams/%s/%s".formatted(team.name, page);
  }

  private static Map<Way, String> each(Function<Way, String> step) {
    Map<Way, String> outcomes = new EnumMap<>(Way.class);
    Stream.of(Way.values()).forEach(way -> outcomes.put(way, step.apply(way)));
    return outcomes;
  }
}
