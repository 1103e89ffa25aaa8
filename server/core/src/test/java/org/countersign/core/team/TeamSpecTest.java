package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.team.Samples.FULL;
import static org.countersign.core.team.Samples.SMALLEST;
import static org.countersign.core.team.Samples.parse;

import org.countersign.core.Json;
import org.junit.jupiter.api.Test;

class TeamSpecTest {
  private static final String SECOND = "  - {name: docs, url: /srv/docs, gate: x}\n";

  // Stored teams and their digests depend on these exact bytes.
  private static final String STORED =
      """
      {"name":"payments","repositories":[{"name":"app",
      "url":"git@git.example.org:payments/app.git","credential_secret":"GIT_KEY","host_key":"%s",
      "branch":"main","deliver":"branch","toolchain":["/opt/jdk"],"setup":"make deps",
      "network":["repo.example.org"],"gate":"make test","gate_files":["Makefile","**/pom.xml"],
      "gate_timeout":"PT1H30M"}],
      "providers":[{"name":"main","api":"anthropic","base_url":"https://models.example.org",
      "key_secret":"MAIN_KEY","prices":{
      "large":{"input":3,"output":150,"cache_read":0.3,"cache_write":3.75},
      "small":{"input":1,"output":5}},"tiers":{"light":"small","strong":"large"}}],
      "bots":[{"name":"coder","role":"worker","harness":"claude","provider":"main","model":"large",
      "tier":"strong","command":[],"network":["*.example.org"],
      "toolchain":["/home/team/tools/node"],"limits":{"time":"PT30M","memory":4294967296,
      "processes":1024,"result":268435456,"turns":100}},
      {"name":"checker","role":"review","harness":"command","command":["sh","-c","exit 0"],
      "network":[],"toolchain":[],"limits":{"time":"PT1M30S"}}],
      "budget":{"per_run":{"tokens":2000000},"per_task":{"cost":5},
      "per_day":{"tokens":9000000000,"cost":20.5}},
      "authority":{"four_eyes":true,"signatures":"none","open_relaxations":20}}
      """
          .formatted(Samples.HOST_KEY)
          .replace("\n", "");

  @Test
  void everyKeyReachesTheStoredJsonAndComesBack() {
    assertThat(Json.write(parse(FULL))).isEqualTo(STORED);
    assertThat(Json.read(STORED, TeamSpec.class)).isEqualTo(parse(FULL));
  }

  @Test
  void aRepositoryNeedsANameOnlyAmongSeveral() {
    assertThat(parse(SMALLEST).repository(null).name()).isEqualTo("app");
    TeamSpec two = parse(SMALLEST + SECOND);
    assertThat(two.repository("Docs").url()).isEqualTo("/srv/docs");
    assertThatThrownBy(() -> two.repository(null)).hasMessageContaining("app, docs");
    assertThatThrownBy(() -> two.repository("web")).hasMessageContaining("app, docs");
  }

  @Test
  void namesItsSecretsByKind() {
    assertThat(parse(FULL).providerSecrets()).containsExactly("MAIN_KEY");
    assertThat(parse(FULL).gitSecrets()).containsExactly("GIT_KEY");
    assertThat(parse(SMALLEST).gitSecrets()).isEmpty();
  }

  @Test
  void differencesReadLikeTheFile() {
    String changed =
        FULL.replace("make test", "\"a\\e\\nb\"")
            .replace("1h30m", "20 min")
            .replace("4GiB", "1.5GiB")
            .replace("3.00", "3")
            .replace("20.50", "30")
            .replace("setup: make deps", "")
            .replace("timeout: 90s", "timeout: 90s¶    network: [a.test]");
    assertThat(TeamSpec.differences(parse(FULL), parse(changed)))
        .containsExactly(
            "~ repositories.app.gate: \"make test\" -> \"a\\u001B\\nb\"",
            "~ repositories.app.gate_timeout: 1h30m -> 20m",
            "~ bots.coder.limits.memory: 4GiB -> 1536MiB",
            "+ bots.checker.network: [\"a.test\"]",
            "~ budget.per_day.cost: 20.5 -> 30",
            "- repositories.app.setup: \"make deps\"");
    assertThat(TeamSpec.differences(parse(FULL), parse(FULL))).isEmpty();
  }

  @Test
  void aNewTeamIsAllAdditions() {
    assertThat(TeamSpec.differences(null, parse(SMALLEST)))
        .containsExactly(
            "+ name: \"t\"",
            "+ repositories.app.url: \"/srv/app\"",
            "+ repositories.app.deliver: \"merge\"",
            "+ repositories.app.gate: \"make\"",
            "+ repositories.app.gate_timeout: 20m",
            "+ authority.four_eyes: true",
            "+ authority.signatures: \"none\"",
            "+ authority.open_relaxations: 20");
  }

  @Test
  void aNewOrderIsADifference() {
    TeamSpec swapped = parse(SMALLEST.replace("repositories:\n", "repositories:\n" + SECOND));
    assertThat(TeamSpec.differences(parse(SMALLEST + SECOND), swapped))
        .containsExactly("~ order of repositories: [app, docs] -> [docs, app]");
  }

  @Test
  void aBotsImageWinsAndSurvivesStorageFallbackAndGrants() {
    TeamSpec parsed =
        Samples.parse(
            Samples.FULL
                    .replace("toolchain: [/opt/jdk]", "image: localhost:5000/jdk:25")
                    .replace("toolchain: [tools/node]", "image: node:24¶    fallback: spare")
                    .replace(
                        "providers:",
                        "providers:¶  - {name: spare, api: anthropic, base_url: 'https://s.test', tiers: {strong: s}, prices: {s: {input: 1, output: 1}}}")
                + "parallel_runs: 2");
    TeamSpec team = Json.MAPPER.readValue(Json.write(parsed), TeamSpec.class);
    TeamSpec guest = team.withOnly(team.repository("app").named("theirs")).withHostClassesOf(team);
    RepositorySpec repository = guest.repository(null);

    assertThat(guest.bot("checker").imageIn(repository)).isEqualTo("localhost:5000/jdk:25");
    assertThat(guest.bot("coder").routes())
        .extracting(bot -> bot.imageIn(repository))
        .containsExactly("node:24", "node:24");
    assertThat(guest.parallelRuns()).isEqualTo(2);
    assertThat(Json.write(Samples.parse(Samples.FULL))).doesNotContain("image", "parallel");
  }
}
