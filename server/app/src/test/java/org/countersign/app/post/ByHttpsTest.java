package org.countersign.app.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.post.EnvelopeState.DELIVERED;
import static org.countersign.core.post.EnvelopeState.HELD;
import static org.countersign.core.post.EnvelopeState.QUEUED;
import static org.countersign.core.post.EnvelopeState.SENT;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Halt;
import org.countersign.core.request.HaltView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ByHttpsTest {
  @TempDir Path folder;
  private PostOffice alder;
  private PostOffice birch;
  private TestInbox atAlder;
  private TestInbox atBirch;

  @BeforeEach
  void pair() throws IOException {
    PairedTeams pair = PairedTeams.together(folder);
    alder = PostOffice.quiet(pair.alder(), pair.birch());
    birch = PostOffice.quiet(pair.birch(), pair.alder());
    atAlder = new TestInbox(alder::atInbox);
    atBirch = new TestInbox(birch::atInbox);
    alder.useInbox("birch", atBirch.url());
    birch.useInbox("alder", atAlder.url());
  }

  @AfterEach
  void close() {
    atAlder.close();
    atBirch.close();
  }

  @Test
  void anEnvelopeGoesAgainUntilItsReceiptComes() {
    alder.send("birch", "A page.");
    alder.round();
    atAlder.answers = _ -> new PeerInbox.Answer(200, null);
    birch.round();
    assertThat(alder.states(false)).as("its receipt was swallowed").containsExactly(SENT);

    atAlder.answers = alder::atInbox;
    PostOffice.later(
        Duration.ofMinutes(3),
        () -> {
          birch.round();
          assertThat(atAlder.received).as("nothing asks for the receipt again").hasSize(1);
          alder.round();
          birch.round();
        });
    assertThat(alder.states(false)).containsExactly(DELIVERED);
    assertThat(birch.states(true)).containsExactly(HELD);
    PostOffice.later(Duration.ofDays(2), alder::round);
    assertThat(atBirch.received).hasSize(2);
  }

  @Test
  void thePausesGrowWhileThePeerIsDown() {
    atBirch.answers = _ -> new PeerInbox.Answer(502, null);
    alder.send("birch", "One.");
    alder.send("birch", "Two.");
    for (int attempt = 0; attempt < 11; attempt++) {
      Instant before = Instant.now();
      assertThat(alder.pull("birch").problem()).contains("502");
      Duration pause = Duration.ofSeconds(Math.min(3600, 10 << attempt));
      assertThat(alder.view().envelopes())
          .allSatisfy(each ->
              assertThat(each.nextTryAt())
                  .isBetween(before.plus(pause).minusMillis(1), Instant.now().plus(pause)));
    }
    alder.round();
    assertThat(atBirch.received).hasSize(11);

    atBirch.answers = birch::atInbox;
    birch.terms("alder", "{\"per_hour\": 1}");
    PostOffice.later(Duration.ofMinutes(61), alder::round);
    assertThat(alder.states(false)).containsExactly(SENT, QUEUED);
    assertThat(alder.view().envelopes().getFirst().remark()).contains("peer-rate-exceeded");
  }

  @Test
  void nothingLeavesDuringAHaltOrWithoutAPermit() {
    alder.send("birch", "A page.");
    TestTeam team = alder.side().team();
    HaltView halt = team.halt(Halt.Scope.TEAM, null);
    alder.round();
    assertThat(atBirch.received).isEmpty();
    team.retract(halt);
    alder.round();
    assertThat(atBirch.received).hasSize(1);

    team.asOwner("delete from permit");
    assertThat(alder.pull("birch").problem()).isNotNull();
    assertThat(atBirch.received).hasSize(1);
  }

  @Test
  void plainHttpGoesOnlyToLoopback() {
    ByHttps.requireTls("http://localhost:8080/in");
    ByHttps.requireTls("http://[::1]/in");
    ByHttps.requireTls("https://peer.example.org/in");
    refuses("https-needed", () -> ByHttps.requireTls("HTTP://peer.example.org/in"));
    refuses("https-needed", () -> ByHttps.requireTls("http://127.0.0.1.example.org/in"));
  }
}
