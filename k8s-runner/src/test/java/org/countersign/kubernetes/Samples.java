package org.countersign.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;

/** A blueprint to look at. */
final class Samples {
  static final Placement PLACEMENT = new Placement(new UUID(1, 2), new UUID(3, 4), null);

  private Samples() {}

  /** With more lines of {@code runner.conf}. */
  static Blueprint blueprint(Limits limits, String lines) {
    RunnerSettings settings =
        RunnerSettings.parse(
            """
            runner=kubernetes
            image=registry.example.org/bot:1
            sidecar_image=registry.example.org/sidecar:1
            installation=cs
            namespace=own
            gateway=gateway.own.svc:7080
            gateway_label=component=gateway
            canary_port=7081
            """
                + lines,
            "runner.conf");
    SandboxSpec spec =
        new SandboxSpec(
                UUID.randomUUID(),
                List.of("print", "a-secret-argument"),
                Map.of("NAME", "a-secret-value"),
                List.of(
                    new Mount(Path.of("/server/workspace"), SandboxPaths.WORKSPACE, true),
                    new Mount(Path.of("/server/input"), SandboxPaths.INPUT, false)),
                List.of(),
                null,
                Path.of("/server/socket"),
                List.of(),
                limits)
            .placed(PLACEMENT);
    Shape shape = Shape.of(spec, settings, settings.cluster());
    return new Blueprint(
        settings.cluster(),
        shape,
        new Berth("ab".repeat(32), shape.namespace()),
        new InetSocketAddress(InetAddress.ofLiteral("10.96.0.7"), 7080));
  }

  static Pod pod(String status) {
    Pod pod = blueprint(Limits.defaults(), "").pod();
    pod.getSpec().setNodeName("node-7");
    pod.setStatus(new KubernetesSerialization().unmarshal(status, PodStatus.class));
    return pod;
  }
}
