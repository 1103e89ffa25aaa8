package org.countersign.core.serving;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.countersign.core.Named;
import org.countersign.core.sandbox.ImageName;
import org.countersign.core.serving.SettingLines.Kind;
import org.countersign.core.text.Place;

/** Reads {@code runner.conf}. */
final class RunnerFile {
  static final String CODE = "bad-runner-setting";

  private static final List<String> KEYS =
      List.of(
          "runner",
          "image",
          "team_images",
          "engine",
          "cpus",
          "parallel_runs",
          "parallel_runs_per_team",
          "installation",
          "namespace",
          "namespace_per",
          "sidecar_image",
          "gateway",
          "gateway_label",
          "canary_port",
          "service_account",
          "role",
          "runtime_class",
          "user",
          "node_selector",
          "toleration",
          "pull_secret",
          "request",
          "quota",
          "warm_pods",
          "tolerated_container");
  private static final String LABEL_KEY = "[A-Za-z0-9][A-Za-z0-9._/-]{0,316}";
  private static final String PORT = "(?:[1-9][0-9]{0,3}|[1-5][0-9]{4})";
  private static final Kind IMAGE =
      new Kind(
          ImageName::isValid,
          "Write the name of an image, such as registry.example.org/bots/java:3.");
  private static final Kind REPOSITORY =
      new Kind(
          text -> text.contains("/") && ImageName.isValid(text) && ImageName.isWithin(text, text),
          "Write a registry and a path without a tag, such as registry.example.org/bots.");
  private static final Kind COUNT =
      Kind.matching("[1-9][0-9]{0,2}", "Write a number from 1 to 999.");
  private static final Kind NAME =
      Kind.matching(
          "[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?",
          "Write a name that Kubernetes accepts: small letters, digits and dashes.");
  private static final Kind PAIR =
      Kind.matching(LABEL_KEY + "=[A-Za-z0-9._-]{0,63}", "Write NAME=VALUE.");
  private static final Kind AMOUNT =
      Kind.matching(
          LABEL_KEY + "=[0-9]{1,15}(?:\\.[0-9]{1,3})?(?:m|k|[MGT]|[KMGT]i)?",
          "Write a resource and an amount, such as memory=512Mi.");

  private RunnerFile() {}

  static RunnerSettings read(String text, String file) {
    SettingLines lines = new SettingLines(text, file, CODE, KEYS);
    RunnerSettings.Kind runner =
        lines
            .one(
                "runner",
                Kind.matching(
                    "(?i)local|container|kubernetes", "Write local, container or kubernetes."))
            .flatMap(word -> Named.parse(RunnerSettings.Kind.class, word))
            .orElse(RunnerSettings.Kind.LOCAL);
    int parallel = lines.one("parallel_runs", COUNT).map(Integer::parseInt).orElse(8);
    return new RunnerSettings(
        runner,
        runner == RunnerSettings.Kind.LOCAL
            ? lines.one("image", IMAGE).orElse("")
            : lines.required("image", IMAGE),
        lines.all("team_images", REPOSITORY),
        lines
            .one("engine", Kind.matching("(?i)podman|docker", "Write podman or docker."))
            .orElse("podman")
            .toLowerCase(Locale.ROOT),
        new BigDecimal(
            lines
                .one(
                    "cpus",
                    Kind.matching(
                        "(?!0+(?:\\.0*)?$)[0-9]{1,3}(?:\\.[0-9]{1,2})?",
                        "Write a number above zero, such as 2 or 0.5."))
                .orElse("2")),
        parallel,
        lines.one("parallel_runs_per_team", COUNT).map(Integer::parseInt).orElse(parallel),
        runner == RunnerSettings.Kind.KUBERNETES ? cluster(lines, file) : null);
  }

  private static ClusterSettings cluster(SettingLines lines, String file) {
    Map<String, String> gatewayLabels = lines.pairs("gateway_label", PAIR);
    if (gatewayLabels.isEmpty()) {
      // An empty selector would open every pod of the server's namespace to the bots.
      throw new Place(file, 0)
          .refusal(CODE, "%s is missing.".formatted("gateway_label"), PAIR.remedy());
    }
    return new ClusterSettings(
        lines.required(
            "installation",
            Kind.matching(
                "[a-z0-9](?:[a-z0-9-]{0,26}[a-z0-9])?",
                "Write up to 28 small letters, digits and dashes.")),
        lines.required("namespace", NAME),
        lines
            .one(
                "namespace_per",
                Kind.matching("(?i)organisation|team", "Write organisation or team."))
            .filter("team"::equalsIgnoreCase)
            .isPresent(),
        lines.required("sidecar_image", IMAGE),
        lines.required(
            "gateway", Kind.matching("[A-Za-z0-9.-]{1,253}:" + PORT, "Write HOST:PORT.")),
        gatewayLabels,
        Integer.parseInt(
            lines.required("canary_port", Kind.matching(PORT, "Write a port below 60000."))),
        lines.one("service_account", NAME).orElse(null),
        lines.one("role", NAME).orElse(null),
        lines.one("runtime_class", NAME).orElse(null),
        lines
            .one(
                "user",
                Kind.matching(
                    "[1-9][0-9]{0,8}|1[0-9]{9}", "Write the number of a user other than root."))
            .map(Long::valueOf)
            .orElse(null),
        lines.pairs("node_selector", PAIR),
        lines.all("toleration", Kind.matching(LABEL_KEY, "Write the key of a taint.")),
        lines.all("pull_secret", NAME),
        lines.pairs("request", AMOUNT),
        lines.pairs("quota", AMOUNT),
        lines
            .one("warm_pods", Kind.matching("[0-9]{1,2}", "Write a number from 0 to 99."))
            .map(Integer::parseInt)
            .orElse(0),
        lines.all("tolerated_container", NAME));
  }
}
