package org.countersign.app.monitoring;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.logging.Logger;
import org.countersign.app.jobs.Chore;
import org.countersign.app.monitoring.Metric.SpanResult;
import org.countersign.app.notify.Undelivered;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.core.monitoring.Receiver;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * Posts spans to the collector. Work never waits for that: what does not fit or arrive is dropped.
 */
final class Spans implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Spans.class.getName());
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MOST_WAITING = 4096;
  private static final int BATCH = 512;

  private static volatile @Nullable Spans exporting;

  private final BlockingQueue<Span> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
  private final Chore chore = new Chore("spans");
  private final Posting posting;
  private final Map<String, Object> resource;
  private volatile @Nullable String problem;

  private Spans(Posting posting, String service) {
    this.posting = posting;
    resource = Map.of("service.name", service, "service.instance.id", UUID.randomUUID().toString());
  }

  static Spans start(Uplink uplink, Receiver collector, String service) {
    Spans spans = new Spans(new Posting(uplink, collector, PATIENCE), service);
    spans.chore.repeat(PAUSE, PAUSE, spans::flush);
    exporting = spans;
    return spans;
  }

  static void offer(Span span) {
    Spans spans = exporting;
    if (spans != null && !spans.waiting.offer(span)) {
      Metric.COUNTERSIGN_SPANS_TOTAL.count(SpanResult.DROPPED);
    }
  }

  MonitoringStatus.Traces status() {
    return new MonitoringStatus.Traces(
        posting.to().toString(),
        Tallies.sum(Metric.COUNTERSIGN_SPANS_TOTAL, SpanResult.SENT),
        Tallies.sum(Metric.COUNTERSIGN_SPANS_TOTAL, SpanResult.DROPPED),
        problem);
  }

  private synchronized void flush() {
    for (List<Span> batch = new ArrayList<>(); waiting.drainTo(batch, BATCH) > 0; batch.clear()) {
      try {
        posting.post("application/json", Span.request(resource, batch));
        problem = null;
        Metric.COUNTERSIGN_SPANS_TOTAL.add(batch.size(), SpanResult.SENT);
      } catch (Undelivered e) {
        if (problem == null) {
          LOG.warning("Spans are dropped. " + e.getMessage());
        }
        problem = e.getMessage();
        Metric.COUNTERSIGN_SPANS_TOTAL.add(batch.size(), SpanResult.DROPPED);
        return;
      }
    }
  }

  /** Sends what is left. */
  @Override
  public void close() {
    exporting = null;
    flush();
    chore.stop();
  }
}
