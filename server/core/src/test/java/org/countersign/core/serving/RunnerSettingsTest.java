package org.countersign.core.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.ImageName;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.serving.RunnerSettings.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunnerSettingsTest {
  private static final Home HOME = new Home(Path.of("/srv/home"));
  private static final String IMAGE = "localhost/countersign/bot:1";
  private static final String CONTAINER =
      """
      runner = container
      image = localhost/countersign/bot:1
      team_images = registry.example.org/bots
      team_images = localhost:5000/java
      """;
  private static final String KUBERNETES =
      """
      runner = kubernetes
      image = localhost/countersign/bot:1
      installation = trial
      namespace = countersign
      sidecar_image = localhost/countersign/sidecar:1
      gateway = gateway.countersign:8443
      gateway_label = app=gateway
      canary_port = 8444
      """;

  private static RunnerSettings parse(String text) {
    return RunnerSettings.parse(text, "runner.conf");
  }

  private static Placement asking(String image) {
    return new Placement(new UUID(0, 1), new UUID(0, 2), image);
  }

  @Test
  void withoutAFileRunsAreLocal() {
    RunnerSettings settings =
        RunnerSettings.of(
            HOME,
            file -> {
              throw new NoSuchFileException(file.toString());
            });

    assertThat(settings)
        .isEqualTo(
            new RunnerSettings(Kind.LOCAL, "", List.of(), "podman", BigDecimal.TWO, 8, 8, null));
  }

  @Test
  void aFileThatCannotBeReadIsNotTakenForNone() {
    assertThatThrownBy(() ->
            RunnerSettings.of(
                HOME,
                file -> {
                  throw new AccessDeniedException(file.toString());
                }))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("/srv/home/runner.conf", "cannot be read");
  }

  @Test
  void readsAFileAsWindowsSavesIt() {
    String text =
        "\uFEFF# Bots\n\n" + CONTAINER + "  Engine\t=Docker \ncpus=0.5\nparallel_runs = 20";

    RunnerSettings settings =
        RunnerSettings.of(HOME, file -> text.replace("\n", "\r\n").getBytes(UTF_8));

    assertThat(settings)
        .isEqualTo(
            new RunnerSettings(
                Kind.CONTAINER,
                IMAGE,
                List.of("registry.example.org/bots", "localhost:5000/java"),
                "docker",
                new BigDecimal("0.5"),
                20,
                20,
                null));
  }

  @Test
  void readsAClustersSettings() {
    ClusterSettings cluster =
        parse(KUBERNETES + "quota = requests.memory=8Gi\nuser = 1000770000\nwarm_pods = 2")
            .cluster();

    assertThat(cluster.gatewayLabels()).isEqualTo(Map.of("app", "gateway"));
    assertThat(cluster.quota()).isEqualTo(Map.of("requests.memory", "8Gi"));
    assertThat(cluster.user()).isEqualTo(1_000_770_000L);
    assertThat(cluster.warmPods()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          runner = local                              | runner is set twice
          runer = local                               | this is not a setting
          engine = nerdctl                            | podman or docker
          engine = "docker"                           | has quotes
          cpus =                                      | has no value
          cpus = 0.00                                 | above zero
          cpus = 0,5                                  | such as 2 or 0.5
          cpus = 00                                   | above zero
          parallel_runs = 0                           | from 1 to 999
          parallel_runs_per_team = -1                 | from 1 to 999
          team_images = registry.example.org          | a registry and a path
          team_images = registry.example.org/bots:1   | without a tag
          """)
  void aBadLineIsRefusedWithItsNumberAndWhatToWrite(String line, String said) {
    assertThatThrownBy(() -> parse(CONTAINER + line))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("bad-runner-setting"))
        .hasMessageContainingAll("runner.conf", "5", said);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "image",
        "installation",
        "namespace",
        "sidecar_image",
        "gateway",
        "gateway_label",
        "canary_port"
      })
  void aClusterNeeds(String key) {
    assertThatThrownBy(() -> parse(KUBERNETES.replaceAll("(?m)^" + key + " =.*", "")))
        .hasMessageContaining(key + " is missing");
  }

  @Test
  void aPodsUserIsNeverRoot() {
    assertThatThrownBy(() -> parse(KUBERNETES + "user = 0"))
        .hasMessageContaining("other than root");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        IMAGE,
        "registry.example.org/bots",
        "registry.example.org/bots/java:3",
        "localhost:5000/java@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
      })
  void aTeamGetsAnImageFromAPermittedRepository(String image) {
    assertThat(parse(CONTAINER).imageFor(asking(image))).isEqualTo(image);
    assertThat(parse(CONTAINER).imageFor(Placement.NONE)).isEqualTo(IMAGE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost/countersign/bot:2",
        "registry.example.org/bots-other/java",
        "registry.example.org/bots/../other",
        "registry.example.org.test/bots",
        "localhost:5001/java",
        "registry.example.org/bots/java --privileged",
        "--privileged"
      })
  void andNoOther(String image) {
    assertThatThrownBy(() -> parse(CONTAINER).imageFor(asking(image)))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("image-not-permitted"));
  }

  @Property(tries = 500, seed = "1")
  void anyFileIsRefusedOrGivesSettingsThatCanBeUsed(@ForAll("files") String text) {
    RunnerSettings settings;
    try {
      settings = parse(text);
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isEqualTo("bad-runner-setting");
      return;
    }
    assertThat(ImageName.isValid(settings.image())).isTrue();
    assertThat(settings.engine()).isIn("podman", "docker");
    assertThat(settings.cpus()).isPositive();
    assertThat(settings.parallelRuns()).isPositive();
    assertThat(settings.parallelRunsPerTeam()).isPositive();
    assertThat(settings.cluster() != null).isEqualTo(settings.runner() == Kind.KUBERNETES);
  }

  @Provide
  Arbitrary<String> files() {
    Arbitrary<String> keys =
        Arbitraries.of(
            "engine",
            "cpus",
            "parallel_runs",
            "parallel_runs_per_team",
            "team_images",
            "user",
            "quota",
            "node_selector",
            "warm_pods");
    Arbitrary<String> values =
        Arbitraries.oneOf(
            Arbitraries.strings().withChars("001.9").ofMaxLength(4),
            Arbitraries.strings().withChars("a1/:=@. ").ofMaxLength(12),
            Arbitraries.strings().ofMaxLength(6),
            Arbitraries.of("DOCKER", "9".repeat(20)));
    return Combinators.combine(Arbitraries.of(CONTAINER, KUBERNETES), keys, values)
        .as((start, key, value) -> start + key + "=" + value);
  }
}
