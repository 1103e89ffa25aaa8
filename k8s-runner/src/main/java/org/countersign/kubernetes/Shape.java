package org.countersign.kubernetes;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;

/** All of a sandbox spec that its pod depends on. Runs of one shape can take the same warm pod. */
record Shape(
    String namespace,
    String image,
    List<Folder> folders,
    long memory,
    long disk,
    Duration time,
    BigDecimal cpus) {
  /** A mount, less its content. */
  record Folder(String target, boolean writable) {}

  static Shape of(SandboxSpec spec, RunnerSettings settings, ClusterSettings cluster) {
    List<Folder> folders =
        spec.mounts().stream().map(mount -> new Folder(mount.target(), mount.writable())).toList();
    for (Folder inner : folders) {
      if (folders.stream().anyMatch(outer -> inner.target().startsWith(outer.target() + "/"))) {
        throw Refusal.unavailable(
            "sandbox-setup-failed",
            "The folder %s lies inside another of the run's, which a pod cannot hold."
                .formatted(inner.target()),
            "Mount it elsewhere.");
      }
    }
    Placement placement = spec.placement();
    UUID tenant = cluster.namespacePerTeam() ? placement.team() : placement.organisation();
    Limits limits = spec.limits();
    return new Shape(
        cluster.installation() + "-" + tenant.toString().replace("-", ""),
        settings.imageFor(placement),
        folders,
        limits.memory().value(),
        limits.diskBytes(),
        limits.time(),
        settings.cpus());
  }
}
