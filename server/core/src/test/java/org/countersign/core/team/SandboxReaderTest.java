package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.harness.Assignment;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.sandbox.AssignedVariables;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.SandboxNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SandboxReaderTest {
  private static final String SERVICES =
      "services: [{name: db, host: 127.0.0.1, port: 5432}, {name: cache, host: cache.example.org, port: 6379}]\n";

  /** The bot is in line 8, and the team's further keys start in line 9. */
  static String file(String bot, String team) {
    return Samples.SMALLEST
        + SERVICES
        + "bots:\n  - {name: b, harness: command, command: [x], provider: p, %s%s}\n"
            .formatted(bot.contains("role:") ? "" : "role: worker, ", bot)
        + team
        + "\nproviders: [{name: p, api: openai, base_url: 'https://models.example.org'}]\n";
  }

  private static TeamSpec team(String bot, String team) {
    return Samples.parse(file(bot, team));
  }

  private static void refuses(String code, String words, ThrowingCallable act) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  @Test
  void allIsReadAndSurvivesStoring() {
    TeamSpec team =
        team(
            "sandbox: {read: [docs/], write: [src/**], deny_read: [], services: [DB], env: {MODE: 1.50, size: x, EMPTY: ''}, storage: {shared: Notes, size: 2MiB}}",
            "ceiling: {network: [], services: [db], storage: 1GiB, deny_read: ['**/*.pem']}");

    assertThat(Json.write(team.bot("b").sandbox()))
        .isEqualTo(
            """
            {"read":["docs/**"],"write":["src/**"],"deny_read":[],"services":[{"name":"db","host":"127.0.0.1","port":5432}],\
            "env":{"EMPTY":"","MODE":"1.50","size":"x"},"storage":{"shared":"notes","size":2097152}}\
            """);
    assertThat(Json.read(Json.write(team), TeamSpec.class)).isEqualTo(team);
    assertThat(TeamSpec.differences(null, team))
        .contains(
            "+ bots.b.sandbox.deny_read: []",
            "+ bots.b.sandbox.env.size: \"x\"",
            "+ ceiling.network: []",
            "+ ceiling.storage: 1GiB");
  }

  @Test
  void defaultsLeaveTheStoredPolicyAsItWas() {
    assertThat(Json.write(team("sandbox: {profile: confined}", "ceiling: {}")))
        .doesNotContain("sandbox", "ceiling", "services");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sandbox: ~                                          | wrong-type           | sandbox needs keys
          sandbox: {read: ~}                                  | wrong-type           | read needs a list
          sandbox: {deny_reads: []}                           | unknown-key          | deny_read
          sandbox: {read: [/etc/passwd]}                      | bad-path             | outside the repository
          sandbox: {write: [secrets/a.txt]}                   | bad-value            | which deny_read
          sandbox: {services: [dbb]}                          | unknown-service      | db
          sandbox: {storage: true}                            | bad-value            | Write own
          sandbox: {storage: {shared: ../x}}                  | bad-name             | shared
          role: review, sandbox: {storage: own}               | storage-for-reviewer | commit alone
          role: review, sandbox: {storage: {shared: n}}       | storage-for-reviewer | commit alone
          sandbox: {profile: exclusive}                       | paths-not-named      | under read
          network: [a.org], sandbox: {profile: exclusive}     | bad-value            | network does not go
          web_search: true, sandbox: {profile: exclusive}     | bad-value            | web_search does not go
          sandbox: {profile: exclusive, services: [db]}       | bad-value            | services does not go
          sandbox: {profile: exclusive, storage: own}         | bad-value            | storage does not go
          sandbox: {env: {A-B: x}}                            | bad-name             | shell
          sandbox: {env: {A: [x]}}                            | wrong-type           | needs text
          sandbox: {env: {URL: "postgres://u:hunter2@db/x"}}  | variable-like-secret | URL
          """)
  void aFaultyBotIsRefusedWithItsLine(String bot, String code, String words) {
    refuses(code, words, () -> team(bot, ""));
    assertThatThrownBy(() -> team(bot, ""))
        .hasMessageContaining("t.yaml:8")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          variable-like-secret | GITHUB_TOKEN npm_config__authToken apiKey AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD DB_PASS SSH_KEY2 GH_PAT
          variable-reserved    | PATH home COUNTERSIGN_COMMIT ANTHROPIC_BASE_URL CLAUDE_CONFIG_DIR CLAUDECODE CODEX_HOME OPENAI_BASE_URL IS_SANDBOX
          variable-reserved    | https_proxy ALL_PROXY LD_PRELOAD BASH_ENV NODE_OPTIONS BUN_OPTIONS XDG_CONFIG_HOME GIT_CONFIG_COUNT SSL_CERT_FILE
          """)
  void theseNamesAreRefused(String code, String names) {
    for (String name : names.split(" ", -1)) {
      refuses(code, name, () -> team("sandbox: {env: {%s: x}}".formatted(name), ""));
    }
  }

  @Test
  void whatTheSandboxOrAHarnessSetsIsRefused() {
    Set<String> names = new HashSet<>(SandboxNetwork.environment().keySet());
    for (Harness harness : Harness.values()) {
      Api api = harness == Harness.CLAUDE ? Api.ANTHROPIC : Api.OPENAI;
      Assignment assignment =
          new Assignment(
              Role.REVIEW, List.of("x"), api, "m", new CommitId("a".repeat(40)), null, false);
      names.addAll(Harnesses.adapter(harness).launch(assignment).environment().keySet());
    }
    names.forEach(
        name -> refuses("variable-reserved", name, () -> AssignedVariables.check(name, "x")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CI",
        "TZ",
        "MAVEN_OPTS",
        "MAX_TOKENS",
        "TOKENIZERS_PARALLELISM",
        "KEYBOARD",
        "GIT_AUTHOR_NAME",
        "PYTHONPATH",
        "APP_BASE_URL",
        "PGUSER"
      })
  void ordinaryNamesPass(String name) {
    assertThat(
            team("sandbox: {env: {%s: x}}".formatted(name), "").bot("b").sandboxOrDefault().env())
        .containsOnlyKeys(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host: '*.a.org', port: 1",
        "host: 'a.org:1', port: 1",
        "host: 0x7f.1, port: 1",
        "host: a.org, port: 0",
        "host: a.org, port: 65536"
      })
  void aServiceIsOneHostAndOnePort(String keys) {
    refuses(
        "bad-value",
        "t.yaml:6",
        () -> Samples.parse(Samples.SMALLEST + "services: [{name: db, %s}]".formatted(keys)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          network: ["*.a.org"]      | network: [x.a.org, "*.b.a.org"]  | network: [a.org]                  | the host a.org
          network: [a.org]          | network: ["a.org:443"]           | network: ["a.org:22"]             | the host a.org:22
          network: [a.org]          | network: []                      | sandbox: {services: [db]}         | the service db
          services: ["localhost:5432"] | sandbox: {services: [db]}     | sandbox: {services: [cache]}      | the service cache
          web_search: false         | web_search: false                | web_search: true                  | web search
          read: [src/]              | sandbox: {read: [src/*.c]}       | sandbox: {read: ["**/*.c"]}       | read
          read: [src/]              | sandbox: {write: [src/a]}        | sandbox: {write: [docs/a]}        | write
          write: [src/]             | sandbox: {read: [docs/]}         | sandbox: {write: [docs/]}         | write
          deny_read: [keys]         | sandbox: {deny_read: []}         | sandbox: {read: [keys/*.pem]}     | read
          storage: 1MiB             | sandbox: {storage: own}          | sandbox: {storage: {size: 2MiB}}  | than 1MiB
          storage: none             | sandbox: {}                      | sandbox: {storage: own}           | kept storage
          profile: exclusive        | sandbox: {read: [a]}             | sandbox: {profile: confined}      | profile confined
          profile: exclusive        | sandbox: {read: [a]}             | network: [a.org]                  | the host a.org
          """)
  void aBotStaysUnderTheTeamsCeilingAndTheOrganisations(
      String ceiling, String within, String above, String words) {
    String own = "ceiling: {%s}".formatted(ceiling);
    Ceilings organisation =
        Ceilings.NONE.and(Ceilings.Owner.ORGANISATION, CeilingFile.parse(ceiling, "c.yaml"));

    assertThat(team(within, own).ceiling()).isNotNull();
    CeilingFile.requireWithin(file(within, own), "t.yaml", organisation);

    refuses("above-ceiling", words, () -> team(above, own));
    refuses(
        "above-ceiling",
        "the organisation's ceiling",
        () -> CeilingFile.requireWithin(file(above, ""), "t.yaml", organisation));
  }

  @Test
  void theTeamsCeilingAndItsRepositoriesStayUnderTheOrganisations() {
    Ceilings organisation =
        Ceilings.NONE.and(
            Ceilings.Owner.ORGANISATION, CeilingFile.parse("network: [a.org]", "c.yaml"));

    refuses(
        "above-ceiling",
        "t.yaml:9: the team's ceiling asks for the host b.org",
        () ->
            CeilingFile.requireWithin(
                file("tier: mid", "ceiling: {network: [b.org]}"), "t.yaml", organisation));
    refuses(
        "above-ceiling",
        "t.yaml:6: the repository app asks for the service db",
        () ->
            CeilingFile.requireWithin(
                Samples.SMALLEST + "    services: [db]\n" + SERVICES, "t.yaml", organisation));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sandbox: {}                          | sandbox: {read: [src/]}
          sandbox: {}                          | sandbox: {write: []}
          sandbox: {}                          | sandbox: {profile: exclusive, write: [src/]}
          sandbox: {read: [src/]}              | sandbox: {read: [src/*.c]}
          sandbox: {read: [src/]}              | sandbox: {read: [src/], write: [src/a/]}
          sandbox: {read: [a/], write: [b/]}   | sandbox: {read: [a/, b/], write: []}
          sandbox: {read: [a/]}                | sandbox: {read: [a/], profile: exclusive}
          sandbox: {write: [a/]}               | sandbox: {write: [a/], profile: exclusive}
          sandbox: {deny_read: []}             | sandbox: {}
          sandbox: {deny_read: [.env]}         | sandbox: {}
          sandbox: {}                          | sandbox: {deny_read: ["**/.env*", secrets]}
          sandbox: {services: [db, cache]}     | sandbox: {services: [db]}
          sandbox: {storage: own}              | sandbox: {}
          sandbox: {storage: own}              | sandbox: {storage: {size: 1MiB}}
          ceiling: {}                          | ceiling: {network: []}
          ceiling: {network: ["*.a.org"]}      | ceiling: {network: [x.a.org]}
          ceiling: {services: [db]}            | ceiling: {services: []}
          ceiling: {network: [], services: [db]} | ceiling: {network: []}
          ceiling: {web_search: true}          | ceiling: {web_search: false}
          ceiling: {}                          | ceiling: {read: [src/]}
          ceiling: {write: [src/]}             | ceiling: {write: []}
          ceiling: {}                          | ceiling: {deny_read: [keys]}
          ceiling: {storage: 1MiB}             | ceiling: {storage: none}
          ceiling: {read: [a]}                 | ceiling: {read: [a], profile: exclusive}
          """)
  void eachLooseningCountsAndNoNarrowing(String wide, String narrow) {
    Function<String, TeamSpec> with =
        keys -> keys.startsWith("sandbox") ? team(keys, "") : team("tier: mid", keys);

    assertThat(Widening.between(with.apply(wide), with.apply(narrow))).isEmpty();
    assertThat(Widening.between(with.apply(narrow), with.apply(wide))).isNotEmpty();
  }

  @Test
  void anotherVariableStorageOrAddressCounts() {
    TeamSpec old = team("sandbox: {env: {STRICT: 1}, storage: own, services: [db]}", "");
    String now =
        file("sandbox: {storage: {shared: n}, services: [db]}", "").replace("5432", "5433");

    assertThat(Widening.between(old, Samples.parse(now))).hasSize(3);
  }

  @Test
  void theSchemaHasTheSameKeys() {
    JsonNode schema =
        Json.MAPPER.readTree(
            Path.of(
                System.getProperty("countersign.checkout"),
                "schema/src/main/resources/countersign/schema/team.schema.json"));
    Map.of(
            "sandbox",
            SandboxReader.KEYS,
            "service",
            SandboxReader.SERVICE_KEYS,
            "storage",
            SandboxReader.STORAGE_KEYS,
            "ceiling",
            CeilingFile.KEYS)
        .forEach((name, keys) ->
            assertThat(schema.at("/$defs/" + name + "/properties").propertyNames())
                .containsExactlyElementsOf(keys));
  }
}
