package org.countersign.app.post;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.EnvelopeFault;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * Where peers send envelopes over HTTPS. It asks for no sign-in: the signature is all that counts.
 */
@Service
public final class PeerInbox {
  /** The team's id follows. */
  public static final String PATH = "/peer-inbox";

  /** The header that names a refusal. */
  public static final String REFUSAL = "Countersign-Refusal";

  private static final int SMALL = 256 << 10;
  private static final int LARGE_AT_ONCE = 4;

  /** They would tell a stranger who the team's peers are. */
  private static final Set<String> TELLING =
      Stream.of(
              EnvelopeFault.UNKNOWN_SENDER, EnvelopeFault.OTHER_DIALECT, EnvelopeFault.REVOKED_KEY)
          .map(EnvelopeFault::word)
          .collect(Collectors.toUnmodifiableSet());

  /** An HTTP status, and the refusal's code. */
  public record Answer(int status, @Nullable String refusal) {}

  private final Semaphore large = new Semaphore(LARGE_AT_ONCE);
  private final Database database;
  private final Decisions decisions;
  private final Arrivals arrivals;

  @Inject
  PeerInbox(Database database, Decisions decisions, Arrivals arrivals) {
    this.database = database;
    this.decisions = decisions;
    this.arrivals = arrivals;
  }

  /** Below the server's address. */
  public static String pathOf(TeamId team) {
    return PATH + "/" + team.team();
  }

  /** Takes one envelope. The answer 200 means that it is stored. */
  public Answer take(String teamId, InputStream body) throws IOException {
    TeamId team = database.inDirectory(tx -> Federating.find(tx, teamId)).orElse(null);
    if (team == null) {
      return new Answer(404, null);
    }
    byte[] start = body.readNBytes(SMALL);
    if (start.length < SMALL) {
      return take(team, start);
    }
    if (!large.tryAcquire()) {
      return new Answer(429, "inbox-busy");
    }
    try {
      byte[] rest = body.readNBytes(Dialect.COUNTERSIGN.maxBytes() + 1 - SMALL);
      return take(team, ByteBuffer.allocate(SMALL + rest.length).put(start).put(rest).array());
    } finally {
      large.release();
    }
  }

  private Answer take(TeamId team, byte[] line) {
    Arrival arrival =
        database
            .call(team.organisation(), tx -> turnAway(tx, team, line))
            .orElseGet(() -> arrivals.take(team, Way.HTTPS, line));
    if (arrival.outcome() != Arrival.Outcome.REFUSED) {
      return new Answer(200, null);
    }
    String code = Objects.requireNonNull(arrival.code());
    if (TELLING.contains(code)) {
      code = EnvelopeFault.UNKNOWN_KEY.word();
    }
    boolean tooLarge = code.equals(EnvelopeFault.TOO_LARGE.word());
    return new Answer(tooLarge ? 413 : code.equals(Batch.TOO_MANY) ? 429 : 409, code);
  }

  /** Without the team's lock, which no stranger is to hold, and in no peer's name. */
  private Optional<Arrival> turnAway(Tx tx, TeamId team, byte[] line) {
    Checks checks = arrivals.checks(tx, team);
    try {
      var _ = checks.open(Sealed.parse(line), decisions.now());
      return Optional.empty();
    } catch (Refusal refusal) {
      new Refused(decisions, tx, team).record(Refused.STRANGER, Way.HTTPS, refusal);
      return Optional.of(Arrival.refused(refusal));
    }
  }
}
