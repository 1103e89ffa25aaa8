package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.post.EnvelopeState.APPLIED;
import static org.countersign.core.post.EnvelopeState.DELIVERED;
import static org.countersign.core.post.EnvelopeState.HELD;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.task.TestClock;
import org.countersign.core.peer.Way;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Two installations with a database each. Messages are lost, doubled and reordered, and either side
 * dies at a random one of its readings of the clock, which lie between all its steps.
 */
class UnreliablePostTest {
  private static final int STEPS = Integer.getInteger("countersign.post.steps", 70);
  private static final long SEED = Long.getLong("countersign.post.seed", 1);

  /** Nothing in the server catches it, so what was not committed is lost. */
  private static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  private record Stray(PostOffice to, String line) {
    Stray(PostOffice to, byte[] line) {
      this(to, new String(line, UTF_8));
    }

    void arrive() {
      to.atInbox(line.getBytes(UTF_8));
    }
  }

  @TempDir Path folder;
  private final Random random = new Random(SEED);
  private final List<Stray> strays = new CopyOnWriteArrayList<>();
  private final AtomicInteger deaths = new AtomicInteger();
  private volatile boolean calm;

  @ParameterizedTest
  @EnumSource(Way.class)
  void eachEnvelopeIsHeldOnceAndAppliedAtMostOnce(Way way) throws IOException {
    PairedTeams pair = PairedTeams.apart(folder);
    PostOffice alder = new PostOffice(pair.alder());
    PostOffice birch = new PostOffice(pair.birch());
    try (GitHttpServer mailbox = PostOffice.mailbox(folder);
        TestInbox atAlder = new TestInbox(line -> overNetwork(alder, line));
        TestInbox atBirch = new TestInbox(line -> overNetwork(birch, line))) {
      if (way == Way.MAILBOX) {
        alder.useMailbox("birch", mailbox);
        birch.useMailbox("alder", mailbox);
      } else if (way == Way.HTTPS) {
        alder.useInbox("birch", atBirch.url());
        birch.useInbox("alder", atAlder.url());
      }
      for (int step = 0; step < STEPS; step++) {
        if (random.nextBoolean()) {
          act(way, alder, birch);
        } else {
          act(way, birch, alder);
        }
      }
      calm = true;
      for (int round = 0; round < 2; round++) {
        carry(way, alder, birch);
        carry(way, birch, alder);
      }
      carry(way, alder, birch);
      strays.forEach(Stray::arrive);
    }
    assertThat(deaths).hasValueGreaterThan(2);
    requireAgreed(alder, birch);
    requireAgreed(birch, alder);
    assertThat(Stream.concat(alder.states(true).stream(), birch.states(true).stream()))
        .contains(APPLIED);
  }

  private void act(Way way, PostOffice own, PostOffice other) {
    switch (random.nextInt(9)) {
      case 0, 1 ->
          mortally(() -> strays.add(new Stray(other, own.line(own.send(other.name(), "A page.")))));
      case 2, 3, 4 -> carry(way, own, other);
      case 5 -> {
        if (!strays.isEmpty()) {
          Stray stray = strays.get(random.nextInt(strays.size()));
          mortally(stray::arrive);
        }
      }
      default -> settle(own);
    }
  }

  private void carry(Way way, PostOffice own, PostOffice other) {
    if (way != Way.HAND) {
      mortally(() -> own.pull(other.name()));
      return;
    }
    List<String> lines = new ArrayList<>();
    mortally(() -> lines.addAll(own.export(other.name()).lines().toList()));
    if (!calm) {
      lines.addAll(List.copyOf(lines));
      Collections.shuffle(lines, random);
      lines.removeIf(_ -> random.nextBoolean());
    }
    mortally(() -> other.importFile(String.join("\n", lines)));
  }

  /** The request may be lost or come late, and so may the answer. */
  private PeerInbox.Answer overNetwork(PostOffice to, byte[] line) {
    strays.add(new Stray(to, line));
    AtomicReference<PeerInbox.Answer> answer =
        new AtomicReference<>(new PeerInbox.Answer(504, null));
    PeerInbox.Answer lost = answer.get();
    if (calm || random.nextInt(5) > 0) {
      mortally(() -> answer.set(to.atInbox(line)));
    }
    return calm || random.nextInt(5) > 0 ? answer.get() : lost;
  }

  /** Also one that is settled already. */
  private void settle(PostOffice own) {
    boolean any = random.nextInt(4) == 0;
    List<StoredEnvelope> arrived =
        own.stored(true).stream().filter(each -> any || each.state() == HELD).toList();
    if (arrived.isEmpty()) {
      return;
    }
    StoredEnvelope chosen = arrived.get(random.nextInt(arrived.size()));
    if (chosen.state() != HELD) {
      refuses("envelope-not-held", () -> own.apply(chosen.name()));
    } else if (random.nextInt(4) == 0) {
      mortally(() -> own.decline(chosen.name()));
    } else {
      mortally(() -> own.apply(chosen.name()));
    }
  }

  private void mortally(Runnable work) {
    // Short lives for short work, and long ones that end late in long work.
    AtomicInteger left =
        new AtomicInteger(
            calm || random.nextBoolean() ? -1 : 1 + random.nextInt(8 << random.nextInt(3)));
    try {
      TestClock.watched(
          () -> {
            if (left.decrementAndGet() == 0) {
              throw new Death();
            }
          },
          work);
    } catch (Death death) {
      deaths.incrementAndGet();
    }
  }

  private static void requireAgreed(PostOffice sender, PostOffice receiver) {
    List<StoredEnvelope> arrived = receiver.stored(true);
    assertThat(arrived)
        .isNotEmpty()
        .extracting(StoredEnvelope::id, each -> each.state() == HELD ? DELIVERED : each.state())
        .containsExactlyInAnyOrderElementsOf(
            sender.stored(false).stream().map(each -> tuple(each.id(), each.state())).toList());
    for (StoredEnvelope each : arrived) {
      assertThat(receiver.kinds(each.chain()))
          .containsExactlyElementsOf(
              Stream.of(HELD, each.state()).distinct().map(EnvelopeRows::kindOf).toList());
    }
    assertThat(receiver.count("ledger_entry where chain like 'page:%'"))
        .as("the pages that applying has made")
        .isEqualTo(arrived.stream().filter(each -> each.state() == APPLIED).count());
  }
}
