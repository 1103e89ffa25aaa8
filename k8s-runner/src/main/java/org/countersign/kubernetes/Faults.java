package org.countersign.kubernetes;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.EphemeralContainer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.text.Printable;
import org.countersign.kubernetes.Fault.Kind;
import org.countersign.runner.Amounts;
import org.jspecify.annotations.Nullable;

/** Reads from a pod what is wrong with it, in plain words. No state of a pod is ever a pass. */
final class Faults {
  static final String USER =
      "A bot image needs the line USER 65532, unless the operator sets a user for all runs.";

  private static final String RETRY = "Retry the task.";
  private static final String NODE = "Have the cluster's admin look at that node, then retry.";
  private static final Set<String> PULL_FAILURES =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "RegistryUnavailable",
          "ErrImageNeverPull",
          "InvalidImageName",
          "SignatureValidationFailed");
  private static final Set<String> NODE_LOSSES =
      Set.of("NodeLost", "NodeShutdown", "Terminated", "DeletionByTaintManager", "DeletionByPodGC");
  private static final Pattern DIGEST = Pattern.compile("sha256:[0-9a-f]{64}$");

  /** What a new namespace says until its service account and its quota's figures are there. */
  private static final Pattern NOT_YET =
      Pattern.compile(
          "status unknown for quota|error looking up service account|the object has been modified");

  private static final int TOO_MANY_REQUESTS = 429;

  private Faults() {}

  /** {@code tolerated} are the containers that the cluster may add. */
  static Optional<Fault> of(Pod pod, List<String> tolerated) {
    PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    return injected(pod, tolerated)
        .or(() -> disrupted(pod, status))
        .or(() ->
            containers(status).flatMap(container -> ofContainer(container).stream()).findFirst())
        .or(() -> unscheduled(status));
  }

  static Fault deleted() {
    return new Fault(
        Kind.FINAL, "pod-deleted", "The run's pod was deleted from the cluster.", RETRY);
  }

  /** Of a request that the cluster did not grant. */
  static Fault ofRequest(String namespace, KubernetesClientException failure) {
    String said =
        String.valueOf(
            failure.getStatus() == null ? failure.getMessage() : failure.getStatus().getMessage());
    if (isQuota(failure)) {
      return new Fault(
          Kind.ROOM,
          "quota-full",
          "The quota of the namespace %s is full: %s."
              .formatted(namespace, quoted(said.replaceFirst("(?s).*exceeded quota: [^,]*, ", ""))),
          "Retry when other runs have ended, or have the operator raise the quota.");
    }
    boolean away =
        failure.getCode() <= 0
            || failure.getCode() == TOO_MANY_REQUESTS
            || failure.getCode() >= HTTP_INTERNAL_ERROR;
    return new Fault(
        away || NOT_YET.matcher(said).find() ? Kind.SETTLING : Kind.FINAL,
        "cluster-refused",
        "The cluster did not take the run's pod: %s.".formatted(quoted(said)),
        "Have the operator check the server's rights and the cluster's admission rules, then retry.");
  }

  static boolean isQuota(KubernetesClientException failure) {
    return String.valueOf(failure.getMessage()).contains("exceeded quota");
  }

  static Fault silent(Duration time) {
    return new Fault(
        Kind.FINAL,
        "node-lost",
        "The run's pod has been silent for %s. Its node may be lost, or the gateway down."
            .formatted(Amounts.time(time)),
        "Have the cluster's admin look at both, then retry.");
  }

  /** The digest of the image in the bot's container, once the node has reported it. */
  static Optional<String> imageDigest(Pod pod) {
    return Stream.ofNullable(pod.getStatus())
        .flatMap(status -> status.getContainerStatuses().stream())
        .filter(container ->
            container.getName().equals(Blueprint.BOT) && container.getImageID() != null)
        .flatMap(container -> DIGEST.matcher(container.getImageID()).results())
        .map(MatchResult::group)
        .findFirst();
  }

  private static Optional<Fault> injected(Pod pod, List<String> tolerated) {
    List<String> foreign =
        Stream.concat(
                Stream.concat(
                        pod.getSpec().getInitContainers().stream(),
                        pod.getSpec().getContainers().stream())
                    .map(Container::getName),
                pod.getSpec().getEphemeralContainers().stream().map(EphemeralContainer::getName))
            .filter(name -> !isOurs(name) && !tolerated.contains(name))
            .toList();
    return foreign.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Fault(
                Kind.FINAL,
                "container-injected",
                "The cluster has added a container to the run's pod: %s. A mesh's sidecar could carry a bot's traffic past the gateway."
                    .formatted(String.join(", ", foreign)),
                "Have injection turned off for the namespaces of runs, or have the operator list that container as tolerated."));
  }

  private static Optional<Fault> disrupted(Pod pod, PodStatus status) {
    Optional<PodCondition> target = condition(status, "DisruptionTarget", "True");
    String reason =
        Optional.ofNullable(status.getReason())
            .or(() -> target.map(PodCondition::getReason))
            .orElse("");
    String message =
        Optional.ofNullable(status.getMessage())
            .or(() -> target.map(PodCondition::getMessage))
            .orElse("");
    if (NODE_LOSSES.contains(reason) || "Unknown".equals(status.getPhase())) {
      return Optional.of(
          new Fault(
              Kind.FINAL,
              "node-lost",
              "The run's node, %s, was lost or shut down.".formatted(pod.getSpec().getNodeName()),
              NODE));
    }
    if (reason.equals("DeadlineExceeded")) {
      return Optional.of(
          new Fault(
              Kind.FINAL,
              "pod-expired",
              "The cluster ended the run's pod, which had outlived its time limit.",
              RETRY));
    }
    if (reason.equals("Evicted")
        && message.matches("(?is).*(EmptyDir volume|ephemeral (local )?storage (usage|limit)).*")) {
      return Optional.of(
          new Fault(
              Kind.FINAL,
              "pod-evicted",
              "The run's pod was evicted: workspace full. The node says: %s."
                  .formatted(quoted(message)),
              "Have the run write less, then retry."));
    }
    if (reason.equals("Evicted") || target.isPresent()) {
      return Optional.of(
          new Fault(
              Kind.FINAL,
              "pod-evicted",
              "The run's pod was evicted. The cluster says: %s.".formatted(quoted(message)),
              RETRY));
    }
    if (!reason.isEmpty() && "Failed".equals(status.getPhase())) {
      return Optional.of(
          new Fault(
              Kind.FINAL,
              "pod-rejected",
              "The node turned the run's pod down: %s.".formatted(quoted(reason + ": " + message)),
              NODE));
    }
    return pod.isMarkedForDeletion() ? Optional.of(deleted()) : Optional.empty();
  }

  /** Ours, with the bot's first, since the sidecar's end follows from it. */
  private static Stream<ContainerStatus> containers(PodStatus status) {
    return Stream.concat(
            status.getContainerStatuses().stream(), status.getInitContainerStatuses().stream())
        .filter(container -> isOurs(container.getName()) && container.getState() != null);
  }

  private static Optional<Fault> ofContainer(ContainerStatus container) {
    ContainerStateWaiting waiting = container.getState().getWaiting();
    ContainerStateTerminated ended = container.getState().getTerminated();
    if (container.getName().equals(Blueprint.SIDECAR)
        && ended == null
        && container.getLastState() != null) {
      ended = container.getLastState().getTerminated();
    }
    if (ended != null) {
      return Optional.of(ended(container.getName(), ended));
    }
    String reason = waiting == null ? "" : Objects.requireNonNullElse(waiting.getReason(), "");
    String said =
        waiting == null || waiting.getMessage() == null
            ? reason
            : reason + ": " + waiting.getMessage();
    if (PULL_FAILURES.contains(reason)) {
      return Optional.of(
          new Fault(
              Kind.PULL,
              "image-not-pulled",
              "The image %s cannot be pulled: %s.".formatted(container.getImage(), quoted(said)),
              "Check its name, the registry and the pull secret, then retry."));
    }
    if (reason.endsWith("Error")) {
      return Optional.of(
          new Fault(
              Kind.PULL,
              "container-not-started",
              "The image %s cannot be started: %s.".formatted(container.getImage(), quoted(said)),
              USER));
    }
    return Optional.empty();
  }

  private static Fault ended(String container, ContainerStateTerminated ended) {
    // Its message is left out: the bot can write that.
    String how = "%s, status %d".formatted(ended.getReason(), ended.getExitCode());
    if (container.equals(Blueprint.SIDECAR)) {
      return new Fault(
          Kind.FINAL,
          "sidecar-ended",
          "The sidecar of the run's pod ended (%s).".formatted(how),
          RETRY);
    }
    return "OOMKilled".equals(ended.getReason())
        ? new Fault(
            Kind.OUT_OF_MEMORY,
            "out-of-memory",
            "The run's container ran out of memory.",
            "Raise its limit on memory in the team file, then retry.")
        : new Fault(
            Kind.ENDED,
            "container-ended",
            "The run's container ended before its command's result was in (%s).".formatted(how),
            RETRY);
  }

  private static Optional<Fault> unscheduled(PodStatus status) {
    return condition(status, "PodScheduled", "False")
        .map(condition ->
            new Fault(
                Kind.ROOM,
                "pod-unschedulable",
                "No node can take the run's pod: %s.".formatted(quoted(condition.getMessage())),
                "Retry when the cluster has room, or have the operator check the node selector and the requests."));
  }

  private static Optional<PodCondition> condition(PodStatus status, String type, String value) {
    return status.getConditions().stream()
        .filter(each -> type.equals(each.getType()) && value.equals(each.getStatus()))
        .findFirst();
  }

  private static boolean isOurs(String container) {
    return container.equals(Blueprint.BOT) || container.equals(Blueprint.SIDECAR);
  }

  /** The cluster's own words, on one line and without a full stop. */
  private static String quoted(@Nullable String message) {
    return Printable.line(Printable.clip(Objects.requireNonNullElse(message, ""), 500))
        .replaceFirst("[.\\s]+$", "");
  }
}
