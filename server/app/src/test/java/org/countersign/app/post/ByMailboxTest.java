package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.post.EnvelopeState.DELIVERED;
import static org.countersign.core.post.EnvelopeState.HELD;
import static org.countersign.core.post.EnvelopeState.SENT;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.app.authority.Inbox;
import org.countersign.app.git.Clones;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.git.Mailbox;
import org.countersign.app.git.Remote;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.peer.Rotations;
import org.countersign.app.task.TestTeam;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;
import org.countersign.core.request.InboxItem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ByMailboxTest {
  private static final String ALDERS = "refs/countersign-a2a/alder";
  private static final Path VECTORS =
      Path.of(
              System.getProperty("countersign.checkout"),
              "../shared/vectors/other-tools/wouf-envelopes")
          .toAbsolutePath();

  @TempDir Path folder;
  private PostOffice alder;
  private PostOffice birch;
  private GitHttpServer server;

  @BeforeEach
  void serve() throws IOException {
    server = PostOffice.mailbox(folder);
  }

  @AfterEach
  void close() {
    server.close();
  }

  private void pair() {
    PairedTeams pair = PairedTeams.together(folder);
    alder = PostOffice.quiet(pair.alder(), pair.birch());
    birch = PostOffice.quiet(pair.birch(), pair.alder());
    alder.useMailbox("birch", server);
    birch.useMailbox("alder", server);
  }

  private String git(String script) {
    String identity =
        "export GIT_{AUTHOR,COMMITTER}_NAME=host GIT_{AUTHOR,COMMITTER}_EMAIL=host@example.org; ";
    return TestTeam.run(folder.resolve("box.git"), "bash", "-ec", identity + script).strip();
  }

  @Test
  void bothSidesAndTwoServersPushAtOnce() throws Exception {
    pair();
    List<Callable<Pulled.FromPeer>> pushes = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      pushes.add(() -> {
        alder.send("birch", "From alder.");
        return alder.pull("birch");
      });
    }
    pushes.add(() -> {
      birch.send("alder", "From birch.");
      return birch.pull("alder");
    });
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Pulled.FromPeer> push : threads.invokeAll(pushes)) {
        assertThat(push.get().arrived().refused()).isZero();
      }
    }
    alder.pull("birch");
    birch.pull("alder");
    alder.pull("birch");

    assertThat(birch.states(true)).containsExactly(HELD, HELD, HELD);
    assertThat(alder.states(false)).containsExactly(DELIVERED, DELIVERED, DELIVERED);
    assertThat(git("git log --format=%s " + ALDERS).lines()).hasSize(4).doesNotHaveDuplicates();
    assertThat(
            git("git fsck --strict --no-dangling --no-progress 2>/dev/null; git log -p " + ALDERS))
        .doesNotContain("From alder");
  }

  @Test
  void aPushThatWasNotRecordedIsNotMadeAgain() {
    pair();
    alder.send("birch", "A page.");
    alder.round();
    alder.side().team().asOwner("update mailbox_ref set tip = null");
    alder.side().team().asOwner("update envelope set state = 'QUEUED', mailbox = null");
    alder.round();
    assertThat(git("git rev-list --count " + ALDERS)).isEqualTo("1");
    assertThat(alder.states(false)).containsExactly(SENT);
  }

  @Test
  void aBrokenRefStopsBothSidesUntilALeadResumes() {
    pair();
    Map<String, String> damage = new LinkedHashMap<>();
    damage.put("git update-ref $r $(git commit-tree -m other $r^{tree})", "rewound");
    damage.put("git update-ref -d $r", "rewound");
    damage.put(
        "git update-ref $r $(git commit-tree -m m -p $r -p $(git commit-tree -m side $r^{tree}) $r^{tree})",
        "not-linear");
    damage.put("git update-ref $r $r^{tree}", "invalid");
    alder.send("birch", "Before.");
    alder.round();
    birch.round();
    damage.forEach((script, cause) -> {
      String whole = git("git rev-parse " + ALDERS);
      git("r=" + ALDERS + "; " + script);
      int held = birch.stored(true).size();
      alder.send("birch", "After.");
      for (PostOffice side : List.of(alder, birch)) {
        String peer = side.equals(alder) ? "birch" : "alder";
        assertThat(side.pull(peer).problem()).as(script).contains(ALDERS);
        assertThat(side.view().ways().getFirst().stopped())
            .extracting(OutboxView.StoppedRef::cause)
            .containsExactly(cause);
        assertThat(side.side().get(Inbox.class).of(side.side().lead()).items())
            .extracting(InboxItem::need)
            .contains(InboxItem.Need.RESUME_MAILBOX);
      }
      if (cause.equals("invalid")) {
        git("git update-ref " + ALDERS + " " + whole);
        assertThat(birch.pull("alder").problem()).as("mended, and still stopped").isNotNull();
      }
      assertThat(birch.stored(true)).hasSize(held);
      alder.side().get(Post.class).resume(alder.side().lead(), "alder", "birch");
      birch.side().get(Post.class).resume(birch.side().lead(), "birch", "alder");
      assertThat(alder.pull("birch").problem()).as(script).isNull();
      assertThat(birch.pull("alder").arrived().held()).as(script).hasSize(1);
    });
    assertThat(birch.kinds("post")).containsSubsequence("mailbox-stopped", "mailbox-resumed");
  }

  @Test
  void aBadCommitIsPassedOverAndWhatExceedsTheRateWaits() {
    pair();
    birch.terms("alder", "{\"per_hour\": 2}");
    alder.send("birch", "One.");
    alder.round();
    git(
        "r="
            + ALDERS
            + "; git update-ref $r $(git commit-tree -m empty -p $r $(git mktree </dev/null))");
    alder.send("birch", "Two.");
    alder.send("birch", "Three.");
    alder.round();
    Pulled.FromPeer first = birch.pull("alder");
    assertThat(first.arrived().held()).hasSize(2);
    assertThat(first.arrived().refusals())
        .extracting(Tally.Refused::code)
        .containsExactly("bad-tree", "peer-rate-exceeded");
    PostOffice.later(
        Duration.ofMinutes(61),
        () ->
            assertThat(birch.pull("alder").arrived())
                .isEqualTo(new Tally(List.of("E-3"), 0, 0, 0, List.of())));
  }

  @Test
  void anEnvelopeThatOvertakesTheHandOverIsTakenAfterIt() {
    pair();
    alder.side().get(Rotations.class).rotate(alder.side().lead(), "alder");
    String handOver = alder.export("birch");
    alder.side().team().asOwner("delete from envelope where kind = 'ROTATION'");
    alder.send("birch", "Under the new key.");
    alder.round();
    assertThat(birch.pull("alder").arrived().refusals())
        .extracting(Tally.Refused::code)
        .containsExactly("unknown-key");
    assertThat(birch.pull("alder").arrived()).isEqualTo(Tally.of(List.of()));
    birch.importFile(handOver);
    assertThat(birch.pull("alder").arrived().held()).containsExactly("E-1");
    assertThat(birch.pull("alder").arrived()).isEqualTo(Tally.of(List.of()));
  }

  @Test
  void aHugeObjectStopsTheRef() {
    pair();
    git(
        "b=$(head -c 17M /dev/zero | git hash-object -w --stdin); t=$(printf '100644 blob %s\\tenvelope.json' $b | git mktree); git update-ref "
            + ALDERS
            + " $(git commit-tree -m huge $t)");
    assertThat(birch.pull("alder").problem()).contains("more than the server fetches");
    assertThat(birch.view().ways().getFirst().stopped())
        .extracting(OutboxView.StoppedRef::cause)
        .containsExactly("too-large");
  }

  @Test
  void theSameLinesGiveWoufsCommits() throws IOException {
    assumeTrue(Files.isDirectory(VECTORS), "The vectors are absent.");
    List<Mailbox.Letter> letters = new ArrayList<>();
    for (String line : Files.readAllLines(VECTORS.resolve("valid.jsonl"))) {
      Header header = Sealed.parse(line.getBytes(UTF_8)).header();
      letters.add(new Mailbox.Letter(header.id(), header.at(), line));
    }
    Remote remote = new Remote(server.url() + "/box.git", PostOffice.TOKEN, null);
    try (Mailbox mailbox =
        new Clones(folder.resolve("cache")).mailbox(UUID.randomUUID(), remote, "wouf-a2a")) {
      assertThat(mailbox.append("alder", null, letters)).isPresent();
    }
    assertThat(git("git show-ref"))
        .isEqualTo(git("git bundle list-heads '" + VECTORS.resolve("mailbox.bundle") + "'"));
  }

  @Test
  void woufsMailboxAndFilesAreReadAsMarked() throws IOException {
    assumeTrue(Files.isDirectory(VECTORS), "The vectors are absent.");
    String key = Files.readString(VECTORS.resolve("alder.pub"));
    byte[] replay = Files.readAllBytes(VECTORS.resolve("replay.jsonl"));
    byte[] refused = Files.readAllBytes(VECTORS.resolve("refused.jsonl"));
    git("git fetch -q '" + VECTORS.resolve("mailbox.bundle") + "' 'refs/*:refs/*'");
    PostOffice.later(
        Duration.between(Instant.now(), Instant.parse("2026-12-25T23:00:00Z")),
        () -> {
          birch = new PostOffice(Side.of(folder, "birch", false));
          birch.side().pairWouf("alder", key, TermsForm.UNCHANGED);
          assertThat(birch.importFile(refused).refused()).isEqualTo(12);
          Tally replayed = birch.importFile(replay);
          assertThat(replayed.held()).hasSize(2);
          assertThat(replayed.doubled() + replayed.refused()).isEqualTo(2);
          birch.useMailbox("alder", server);
          Tally pulled = birch.pull("alder").arrived();
          assertThat(pulled.held().size() + pulled.doubled()).isEqualTo(5);
          assertThat(git("git for-each-ref").lines()).as("WOUF gets no receipt").hasSize(1);

          StoredEnvelope sent = birch.send("alder", "Orders are paged.");
          birch.round();
          assertThat(git("git show refs/wouf-a2a/birch:envelope.json"))
              .isEqualTo(new String(birch.line(sent), UTF_8));
        });
  }
}
