package org.countersign.app.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.snapshot.Snapshots;
import org.countersign.app.store.TeamId;
import org.countersign.core.Sha256;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.Destinations;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.junit.jupiter.api.Test;

class ImagesTest {
  private static final RunnerSettings CONTAINERS = containers("localhost/bot:1");
  private static final TeamId TEAM = new TeamId(UUID.randomUUID(), UUID.randomUUID());

  @Test
  void anImageThatIsNotPermittedOrNotUsedIsWarnedOf() {
    assertThat(warnings(CONTAINERS, "image: localhost/teams/a", "image: localhost/bot:1"))
        .isEmpty();
    assertThat(warnings(CONTAINERS, "image: localhost/other", ""))
        .singleElement()
        .asString()
        .contains("localhost/other", "team_images");
    assertThat(warnings(CONTAINERS, "", "image: localhost/other")).hasSize(1);
    assertThat(warnings(RunnerSettings.DEFAULT, "", "image: localhost/teams/a"))
        .singleElement()
        .asString()
        .contains("localhost/teams/a", "local runner");
  }

  @Test
  void aToolchainThatNoImageStandsInForIsWarnedOf() {
    String toolchain = "toolchain: [/no/such/folder]";
    assertThat(warnings(CONTAINERS, toolchain, ""))
        .singleElement()
        .asString()
        .startsWith("The toolchain of app is not used");
    assertThat(warnings(CONTAINERS, "", toolchain))
        .singleElement()
        .asString()
        .startsWith("The toolchain of coder is not used");
    assertThat(warnings(CONTAINERS, toolchain + ", image: localhost/teams/a", toolchain)).isEmpty();
  }

  @Test
  void aToolchainNeedsAPermitOnlyWhereItIsMounted() {
    TeamSpec policy = team("toolchain: [/opt/a]", "toolchain: [/opt/b]");
    assertThat(Destinations.of(policy, RunnerSettings.Kind.LOCAL))
        .containsExactly("git.test:443", "/opt/a", "/opt/b");
    assertThat(Destinations.of(policy, RunnerSettings.Kind.KUBERNETES))
        .containsExactly("git.test:443");
  }

  @Test
  void aSnapshotServesOnlyTheImageThatItWasMadeIn() {
    assertThat(
            List.of(
                key(RunnerSettings.DEFAULT, ""),
                key(CONTAINERS, ""),
                key(containers("localhost/bot:2"), ""),
                key(CONTAINERS, "image: localhost/teams/a:1"),
                key(CONTAINERS, "image: localhost/teams/a:2")))
        .doesNotHaveDuplicates();
    assertThat(key(CONTAINERS, "toolchain: [/usr]")).isEqualTo(key(CONTAINERS, ""));
    refuses("image-not-permitted", () -> key(CONTAINERS, "image: localhost/other"));
  }

  @Test
  void onTheLocalRunnerTheKeyIsAsItWasReleased() {
    assertThat(key(RunnerSettings.DEFAULT, "image: localhost/teams/a"))
        .isEqualTo(Sha256.hex("36:" + TEAM.team() + "3:app4:make1:0"));
  }

  private static String key(RunnerSettings runner, String keys) {
    return Snapshots.key(
        runner, TEAM, "app", "make", team(keys, "").repository("app"), new TreeMap<>());
  }

  private static List<String> warnings(RunnerSettings runner, String repository, String bot) {
    return new Warnings(get(HarnessCatalogue.class), runner).about(team(repository, bot));
  }

  private static TeamSpec team(String repository, String bot) {
    String file =
        """
        name: t
        repositories: [{name: app, url: "https://git.test/r", gate: make, %s}]
        bots:
          - {name: coder, role: worker, harness: command, command: [w], %s}
          - {name: checker, role: review, harness: command, command: [r]}
        """
            .formatted(repository, bot);
    return TeamFile.parse(file, "team.yaml", null);
  }

  private static RunnerSettings containers(String image) {
    return RunnerSettings.parse(
        "runner = container\nteam_images = localhost/teams\nimage = " + image, "runner.conf");
  }
}
