package org.countersign.kubernetes;

import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pods that are started ahead, in the shapes of recent runs. One that is taken never comes back.
 */
final class WarmPool {
  private static final System.Logger LOG = System.getLogger(WarmPool.class.getName());
  private static final Duration IDLE = Duration.ofMinutes(15);
  private static final int MOST_SHAPES = 16;

  /** Setup, worker, gate and review. More would fill the quota, which no other server can empty. */
  private static final int MOST_SHAPES_IN_A_NAMESPACE = 4;

  private record Warm(Shape shape, RunPod pod, Instant since) {}

  private final Reconciler reconciler;
  private final int size;
  private final Clock clock;
  private final List<Warm> pods = new ArrayList<>();
  private final Set<Shape> filling = new HashSet<>();

  WarmPool(Reconciler reconciler, int size, Clock clock) {
    this.reconciler = reconciler;
    this.size = size;
    this.clock = clock;
  }

  synchronized Optional<RunPod> take(Shape shape) {
    Optional<Warm> oldest =
        pods.stream()
            .filter(warm -> warm.shape().equals(shape) && warm.pod().fault().isEmpty())
            .findFirst();
    oldest.ifPresent(pods::remove);
    return oldest.map(Warm::pod);
  }

  void fill(Shape shape, InetSocketAddress gateway) {
    synchronized (this) {
      if (!filling.add(shape)) {
        return;
      }
    }
    try {
      Set<Shape> kept = newestBeside(shape);
      drop(warm ->
          warm.shape().namespace().equals(shape.namespace()) && !kept.contains(warm.shape()));
      while (lacks(shape)) {
        Warm warm = new Warm(shape, reconciler.create(shape, gateway), clock.instant());
        synchronized (this) {
          pods.add(warm);
        }
      }
    } catch (RuntimeException e) {
      // A run that meets the same fault reports it.
      LOG.log(System.Logger.Level.DEBUG, "No warm pod was made.", e);
    } finally {
      synchronized (this) {
        filling.remove(shape);
      }
    }
  }

  private synchronized Set<Shape> newestBeside(Shape shape) {
    return Stream.concat(Stream.of(shape), pods.reversed().stream().map(Warm::shape))
        .filter(each -> each.namespace().equals(shape.namespace()))
        .distinct()
        .limit(MOST_SHAPES_IN_A_NAMESPACE)
        .collect(Collectors.toSet());
  }

  private synchronized boolean lacks(Shape shape) {
    return pods.size() < size * MOST_SHAPES
        && pods.stream().filter(warm -> warm.shape().equals(shape)).count() < size;
  }

  /** Drops those that have waited too long, or have a fault. */
  void weed() {
    Instant oldest = clock.instant().minus(IDLE);
    drop(warm -> warm.since().isBefore(oldest) || warm.pod().fault().isPresent());
  }

  /** Gives their room to runs. */
  void empty() {
    drop(_ -> true);
  }

  private void drop(Predicate<Warm> unwanted) {
    List<Warm> dropped;
    synchronized (this) {
      dropped = pods.stream().filter(unwanted).toList();
      pods.removeAll(dropped);
    }
    dropped.forEach(warm -> reconciler.remove(warm.pod()));
  }
}
