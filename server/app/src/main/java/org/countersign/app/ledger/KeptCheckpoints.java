package org.countersign.app.ledger;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.monitoring.Metric;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.CheckpointStore;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.signature.Unverifiable;
import org.countersign.kubernetes.checkpoint.CheckpointConfigMaps;
import org.jspecify.annotations.Nullable;

/** Each ledger's newest checkpoint, kept where a restore of the database does not reach. */
@Service
public final class KeptCheckpoints {
  /** A file lock keeps processes apart, but not the threads of one. */
  private static final Map<UUID, Object> WRITERS = new ConcurrentHashMap<>();

  private final CheckpointStore store;

  /** A signed note, and what it says. */
  record Note(String text, Checkpoint checkpoint) {}

  @Inject
  KeptCheckpoints(Home home, RunnerSettings settings) {
    this(storeOf(home, settings.cluster()));
  }

  public KeptCheckpoints(CheckpointStore store) {
    this.store = store;
  }

  public static KeptCheckpoints in(Home home) {
    return new KeptCheckpoints(storeOf(home, null));
  }

  /** The text as it is, unchecked. */
  public Optional<String> text(UUID team) throws IOException {
    return store.read(team);
  }

  /** Its signature is not checked yet. It is cheapest if it is the one {@code expected}. */
  Optional<Note> read(UUID team, @Nullable Note expected) {
    try {
      return store
          .recent(team, expected == null ? "" : expected.text())
          .map(text ->
              expected != null && expected.text().equals(text)
                  ? expected
                  : new Note(text, claimedBy(text)));
    } catch (IOException | Unverifiable e) {
      throw unreadable(team, e);
    }
  }

  void requireSigned(UUID team, Note note, KeyHistory keys) {
    try {
      keys.openCheckpoint(note.text());
    } catch (Unverifiable e) {
      throw unreadable(team, e);
    }
  }

  /** Waits for a write that this process has begun. */
  boolean covers(UUID team, long size) {
    synchronized (writer(team)) {
      return read(team, null).filter(note -> note.checkpoint().size() >= size).isPresent();
    }
  }

  /** Keeps a checkpoint over committed entries, unless a later one got there first. */
  void advance(UUID team, Note note) {
    synchronized (writer(team)) {
      try {
        store.replace(team, note.text(), old -> claimedBy(old).size() < note.checkpoint().size());
      } catch (Unverifiable e) {
        throw unreadable(team, e);
      } catch (IOException e) {
        throw Refusal.unavailable(
            "checkpoint-unwritable",
            "The ledger's checkpoint cannot be written to %s: %s.".formatted(store.place(team), e),
            "Check that the server may write there, and that there is room.",
            e);
      }
    }
  }

  Refusal rolledBack(UUID team, String finding) {
    Metric.COUNTERSIGN_LEDGER_STOPS_TOTAL.count();
    return Refusal.refused(
        "ledger-rolled-back",
        "The team's ledger in the database is not the one that %s vouches for. %s"
            .formatted(store.place(team), finding),
        "Restore a database that holds these entries. To go on without them, an operator moves"
            + " that checkpoint away; checkpoints and evidence that were handed out will then"
            + " show that the ledger forked.");
  }

  /** A pod's home ends with the pod, and no other replica sees it. */
  private static CheckpointStore storeOf(Home home, @Nullable ClusterSettings cluster) {
    return cluster == null
        ? new CheckpointFiles(home.checkpoints())
        : CheckpointConfigMaps.open(cluster.namespace(), cluster.installation());
  }

  private static Object writer(UUID team) {
    return WRITERS.computeIfAbsent(team, _ -> new Object());
  }

  private static Checkpoint claimedBy(String note) {
    Checkpoint claimed = Checkpoint.claimedBy(note);
    if (claimed.size() == 0) {
      throw new Unverifiable("It covers no entry.");
    }
    return claimed;
  }

  private Refusal unreadable(UUID team, Exception cause) {
    return Refusal.unavailable(
        "checkpoint-unreadable",
        "The ledger's checkpoint %s cannot be used. %s"
            .formatted(store.place(team), cause.getMessage()),
        "Let the server's user read it, or restore it from a backup.",
        cause);
  }
}
