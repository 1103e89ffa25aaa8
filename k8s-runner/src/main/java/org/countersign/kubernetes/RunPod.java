package org.countersign.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.countersign.sidecar.Link;
import org.jspecify.annotations.Nullable;

/** What this server has heard of one pod: from the cluster, and from its sidecar. */
final class RunPod {
  private final Berth berth;
  private final List<String> tolerated;
  private @Nullable Link waiting;
  private @Nullable Fault fault;
  private @Nullable String imageDigest;
  private boolean closed;

  RunPod(Berth berth, List<String> tolerated) {
    this.berth = berth;
    this.tolerated = tolerated;
  }

  Berth berth() {
    return berth;
  }

  /** The first fault that is final stays, since a pod's deletion follows from most of them. */
  synchronized void seen(Pod pod) {
    if (fault == null || fault.kind() != Fault.Kind.FINAL) {
      fault = Faults.of(pod, tolerated).orElse(null);
    }
    Faults.imageDigest(pod).ifPresent(digest -> imageDigest = digest);
    notifyAll();
  }

  synchronized void gone() {
    if (fault == null || fault.kind() != Fault.Kind.FINAL) {
      fault = Faults.deleted();
    }
    notifyAll();
  }

  synchronized Optional<Fault> fault() {
    return Optional.ofNullable(fault);
  }

  synchronized Optional<String> imageDigest() {
    return Optional.ofNullable(imageDigest);
  }

  /**
   * Whether the bot's container was made. A node reports that some seconds after its command has
   * begun, so this waits for the report, for a fault, or for that time.
   */
  synchronized boolean awaitContainer(Duration most) throws InterruptedException {
    long end = System.nanoTime() + most.toNanos();
    for (long left = most.toNanos();
        imageDigest == null && fault == null && left > 0;
        left = end - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return imageDigest != null;
  }

  /** A sidecar dials again only when it has given its last link up. */
  synchronized void linked(Link link) {
    if (waiting != null) {
      waiting.close();
    }
    waiting = link;
    if (closed) {
      link.close();
    }
    notifyAll();
  }

  /** The newest link, which is then the caller's to close. */
  synchronized Optional<Link> takeLink() {
    Optional<Link> link = Optional.ofNullable(waiting);
    waiting = null;
    return link;
  }

  /** Returns when there is news, or after that time. */
  synchronized void awaitNews(Duration most) throws InterruptedException {
    for (boolean waited = false; waiting == null && !waited; waited = true) {
      wait(most.toMillis());
    }
  }

  synchronized void close() {
    closed = true;
    takeLink().ifPresent(Link::close);
  }
}
