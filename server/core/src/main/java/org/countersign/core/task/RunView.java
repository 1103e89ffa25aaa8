package org.countersign.core.task;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.sandbox.Confinement;
import org.jspecify.annotations.Nullable;

/**
 * One bot or one command in one sandbox.
 *
 * @param notes what was said at the start, such as a limit that the host cannot hold
 * @param hosts each host that the run asked the gateway for
 * @param sandbox what it was given; null once erased, and for a run of an older release
 */
public record RunView(
    UUID id,
    Kind kind,
    @Nullable String bot,
    @Nullable String harness,
    @Nullable String model,
    CommitId commit,
    Status status,
    @Nullable Integer exitCode,
    String detail,
    List<String> notes,
    List<Host> hosts,
    long tokens,
    Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable Confinement sandbox) {
  public RunView(
      UUID id,
      Kind kind,
      @Nullable String bot,
      @Nullable String harness,
      @Nullable String model,
      CommitId commit,
      Status status,
      @Nullable Integer exitCode,
      String detail,
      List<String> notes,
      List<Host> hosts,
      long tokens,
      Instant startedAt,
      @Nullable Instant endedAt) {
    this(
        id, kind, bot, harness, model, commit, status, exitCode, detail, notes, hosts, tokens,
        startedAt, endedAt, null);
  }

  /** What ran. */
  public enum Kind implements Named {
    SETUP,
    WORKER,
    GATE,
    REVIEW,
    SECURITY,
    LEAD
  }

  /** How it ended. A run is lost when the server stopped under it; its step is then run again. */
  public enum Status implements Named {
    RUNNING,
    SUCCEEDED,
    FAILED,
    LIMITED,
    CANCELLED,
    HALTED,
    LOST
  }

  /** The gateway's decision on {@code host:port}, how often it was asked, and what it carried. */
  public record Host(
      String host,
      boolean allowed,
      String reason,
      int requests,
      long bytesSent,
      long bytesReceived) {
    /** The reason, in words that name the host. */
    public String refusal() {
      return reason.startsWith(host) ? reason : host + ": " + reason;
    }

    public String traffic() {
      return String.format(Locale.ROOT, "%,d bytes sent, %,d received", bytesSent, bytesReceived);
    }
  }
}
