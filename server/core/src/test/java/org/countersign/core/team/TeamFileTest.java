package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.team.Samples.FULL;
import static org.countersign.core.team.Samples.HOST_KEY;
import static org.countersign.core.team.Samples.SMALLEST;
import static org.countersign.core.team.Samples.parse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Rules;
import org.countersign.core.task.Delivery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TeamFileTest {
  @Test
  void defaults() {
    RepositorySpec app =
        new RepositorySpec(
            "app",
            "/srv/app",
            null,
            null,
            null,
            Delivery.Mode.MERGE,
            List.of(),
            null,
            List.of(),
            "make",
            List.of(),
            Duration.ofMinutes(20),
            null);
    assertThat(parse(SMALLEST + "bots:\nbudget:\n"))
        .isEqualTo(
            new TeamSpec("t", List.of(app), List.of(), List.of(), Budget.NONE, Rules.DEFAULT));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          gate_timeout       | gate_timout             | 14 | unknown-key       | Did you mean "gate_timeout"
          budget:            | bugdet:                 | 39 | unknown-key       | Did you mean "budget"
          branch: main       | image: --privileged     |  7 | bad-name          | container image
          branch: main       | gate: x                 | 12 | duplicate-key     | first in line 7
          branch: main       | GATE: x                 | 12 | duplicate-key     | first in line 7
          gate: make test    | gate:                   | 12 | missing-key       | needs gate
          gate: make test    | gate: ""                | 12 | bad-value         | empty
          gate: make test    | gate: [ -f x ]          | 12 | wrong-type        | quotes
          gate: make test    | gate: ! grep -r x .     | 12 | bad-yaml          | quotes
          gate: make test    | gate: echo a: b         | 12 | bad-yaml          | quotes
          gate: make test    | gate: "a\\0"            | 12 | bad-yaml          | NUL
          [/opt/jdk]         | /opt/jdk                |  9 | wrong-type        | a list
          [/opt/jdk]         | [~/jdk]                 |  9 | bad-value         | full path
          [/opt/jdk]         | [/opt/..]               |  9 | bad-value         | whole file system
          "**/pom.xml"       | **/pom.xml              | 13 | bad-yaml          | quotes
          "**/pom.xml"       | ../pom.xml              | 13 | bad-path          | ..
          "*.example.org"    | *.example.org           | 31 | bad-yaml          | quotes
          [repo.example.org] | [https://repo.test/a]   | 11 | bad-host-pattern  | host alone
          name: payments     | name: Payments          |  1 | bad-name          | lower-case
          name: payments     | name: a+b               |  1 | bad-name          | lower-case
          name: app          | name: ../app            |  3 | bad-name          | letters
          name: coder        | name: my coder          | 25 | bad-name          | letters
          name: checker      | name: Coder             | 34 | duplicate-name    | first in line 25
          branch: main       | branch: --force         |  7 | bad-name          | short name
          branch: main       | branch: a..b            |  7 | bad-name          | short name
          deliver: branch    | deliver: push           |  8 | bad-value         | merge, branch
          1h30m              | 20                      | 14 | bad-value         | with a unit
          1h30m              | 0s                      | 14 | bad-value         | from 1s
          1h30m              | 999h                    | 14 | bad-value         | 168h
          4GiB               | 4096                    | 33 | bad-value         | with a unit
          4GiB               | 99999999999TiB          | 33 | bad-value         | a size
          turns: 100         | turns: 0                | 33 | bad-value         | from 1
          Hh8g               | §§                      |  6 | bad-value         | whole public keys
          ssh-ed25519 A      | ssh-rsa A               |  6 | bad-value         | whole public keys
          git@git.example.org: | https://git.test/     |  6 | bad-value         | uses ssh
          GIT_KEY            | MAIN_KEY                |  5 | secret-used-twice | another name
          provider: main     | provider: mian          | 28 | unknown-provider  | Did you mean "main"
          provider: main     | provider:               | 28 | missing-key       | anthropic
          api: anthropic     | api: openai             | 28 | bad-value         | does not speak
          model: large       | model: huge             | 29 | no-price          | no price for huge
          model: large¶    tier: strong | tier: mid    | 29 | bad-value         | tiers: {mid: MODEL}
          model: large¶    tier: strong | §§           | 25 | missing-key       | a model, or a tier
          model: large       | command: [x]            | 29 | bad-value         | harness: command
          harness: claude    | harness: codex          | 33 | bad-value         | codex cannot hold
          role: worker       | role: specialist        | 26 | bad-value         | writer, tester
          role: review       | role: reviewer          | 35 | bad-value         | worker, review
          [sh, -c, 'exit 0'] | ./review.sh             | 37 | wrong-type        | [sh, -c,
          [sh, -c, 'exit 0'] | §§                      | 37 | missing-key       | needs command
          timeout: 90s       | model: large            | 34 | missing-key       | needs provider
          tier: strong       | timeout: 5m             | 30 | duplicate-key     | time under limits
          {cost: 5}          | 5                       | 41 | wrong-type        | {cost: 5}
          {cost: 5}          | §§                      | 41 | wrong-type        | tokens or cost
          {cost: 5}          | {cost: }                | 41 | bad-value         | empty
          {cost: 5}          | {cost: -5}              | 41 | bad-value         | an amount
          {cost: 5}          | {cost: 2,50}            | 41 | bad-value         | without commas
          2_000_000          | 2,000,000               | 40 | bad-value         | without commas
          2_000_000          | 2.000                   | 40 | bad-value         | whole number
          budget:            | ---¶budget:             | 39 | several-documents | one team
          """)
  void refuses(String part, String replacement, int line, String code, String hint) {
    Refusal refusal = refusal(FULL.replace(part.replace('¶', '\n'), replacement));
    assertThat(refusal).hasMessageStartingWith("t.yaml:" + line + ": ").hasMessageContaining(hint);
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(refusal.kind()).isEqualTo(Refusal.Kind.BAD_INPUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing", "name: t", "name: t¶repositories: []"})
  void aTeamNeedsARepository(String text) {
    assertThat(refusal(text).code()).isEqualTo("missing-key");
  }

  @Test
  void underACostCapEveryModelThatCanBeCastNeedsAPrice() {
    String byTier = FULL.replace("model: large", "").replace("light: small", "light: tiny");
    assertThat(refusal(byTier)).hasMessageContaining("no price for tiny");
    assertThat(parse(byTier.substring(0, byTier.indexOf("  per_task"))).bots()).hasSize(2);
  }

  @Test
  void aCommandBotMayHaveAProviderWithoutAModel() {
    assertThat(parse(FULL.replace("timeout: 90s", "provider: MAIN")).bot("checker").provider())
        .isEqualTo("main");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          https://git.test/a.git,      https://git.test/a.git,      false
          HTTP://127.0.0.1:8080/a,     http://127.0.0.1:8080/a,     false
          ssh://git@[::1]:2222/a.git,  ssh://git@[::1]:2222/a.git,  false
          git@git.test:a/b.git,        git@git.test:a/b.git,        false
          build_host:/srv/a,           build_host:/srv/a,           false
          file:///srv/my%20app,        /srv/my app,                 true
          /srv/a:b/,                   /srv/a:b,                    true
          .,                           /home/team,                  true
          ../app,                      /home/app,                   true
          """)
  void readsUrls(String typed, String url, boolean local) {
    RepositorySpec app = parse(SMALLEST.replace("/srv/app", typed)).repository(null);
    assertThat(app.url()).isEqualTo(url);
    assertThat(app.isLocal()).isEqualTo(local);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--upload-pack=x",
        "ext::sh -c x",
        "git://git.test/a",
        "ftp://git.test/a",
        "ssh://-oProxyCommand=x/a",
        "git@-oProxyCommand=x:a",
        "git.test:-x",
        "https:/git.test/a",
        "https:///a",
        "https://git.test:99999/a",
        "https://git.test/a b",
        "file://other/a",
        "C:\\src\\app"
      })
  void refusesUrls(String url) {
    assertThat(refusal(SMALLEST.replace("/srv/app", url)).code()).isEqualTo("bad-url");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          git@git.example.org:payments, https://me:hunter2@git.test
          git@git.example.org:payments, https://hunter2@git.test
          git@git.example.org:payments, https://me:hunter2/x@git.test
          git@git.example.org:payments, https://git.test/?token=hunter2
          git@git.example.org:payments, ssh://me:hunter2@git.test
          git@git.example.org:payments, me:hunter2@git.test:a
          https://models.example.org/,  https://me:hunter2@models.test
          https://models.example.org/,  https://models.test/?key=hunter2
          MAIN_KEY,                     sk-hunter2-0000000000000000
          GIT_KEY,                      ghp_hunter20000000000000000
          GIT_KEY,                      me: hunter2
          """)
  void aCredentialIsRefusedAndNotRepeated(String part, String replacement) {
    String text = FULL.replace(part, replacement).replace("host_key: " + HOST_KEY, "");
    assertThat(refusal(text).getMessage()).doesNotContain("hunter2");
  }

  @Test
  void aRelativePathNeedsTheFilesFolder() {
    assertThat(
            assertThrows(
                Refusal.class, () -> TeamFile.parse(SMALLEST.replace("/srv/", ""), "t.yaml", null)))
        .hasMessageStartingWith("t.yaml:4: url is a relative path");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "budget:¶\tdaily: 5",
        "budget:¶  \tdaily: 5",
        "budget:¶\t  per_run: {tokens: 5}",
        "bots:¶\t- name: a",
        "name: t¶\tbudget: x",
        "name: t¶  \tmore",
        "bots: [¶\ta]",
        "budget:¶\u00A0\u00A0daily: 5"
      })
  void aTabIsRefusedAtItsLine(String text) {
    assertThat(refusal(text)).hasMessageContaining("line 2: indent with spaces");
  }

  @Test
  void whatComesWithPastingIsNamed() {
    for (String key : List.of("name:", "url:", "gate:", "-")) {
      assertThat(refusal(SMALLEST.replace(key + " ", key + "\u00A0")))
          .hasMessageContaining("no-break space");
    }
    assertThat(refusal("```yaml¶" + SMALLEST + "```")).hasMessageContaining("code fence");
  }

  @Test
  void tabsThatIndentNothingAreFine() {
    String script = SMALLEST.replace("make", "|¶      if a; then¶      \tb¶      fi");
    assertThat(parse(script).repository(null).gate()).isEqualTo("if a; then\n\tb\nfi");
    assertThat(refusal(script + "\tbranch: x")).hasMessageContaining("line 9: indent with spaces");
    assertThat(parse(SMALLEST.replace(": ", ":\t"))).isEqualTo(parse(SMALLEST));
    assertThat(parse(FULL.replace("\n", "\t\n"))).isEqualTo(parse(FULL));
    assertThat(parse(FULL.replace("\n", "\t# why\n"))).isEqualTo(parse(FULL));
    assertThat(parse(FULL.replace("\n", "\n\t\n\t# why\n"))).isEqualTo(parse(FULL));
    assertThat(parse(FULL.replace(", ", ",\t"))).isEqualTo(parse(FULL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "4.50", "010", "no", "1e3", "echo 😀"})
  void scalarsAreTheTextThatWasTyped(String typed) {
    assertThat(parse(SMALLEST.replace("make", typed)).repository(null).gate()).isEqualTo(typed);
    assertThat(parse(FULL.replace("'exit 0'", typed + ", null, ''")).bot("checker").command())
        .containsExactly("sh", "-c", typed, "null", "");
  }

  @Test
  void theWayItWasSavedChangesNothing() {
    String saved =
        "\uFEFF---\n" + FULL.replace("role: worker", "Role: Worker").replace("\n", " \r\n\r\n");
    assertThat(parse(saved + "---\n")).isEqualTo(parse(FULL));
  }

  @Test
  void readsSeveralHostKeys() {
    String lines = "|¶      # git.test:22¶      git.test %s¶      ssh-host %s me@home";
    assertThat(
            parse(FULL.replace(HOST_KEY, lines.replace("%s", HOST_KEY)))
                .repository("app")
                .hostKey())
        .isEqualTo("git.test " + HOST_KEY + "\nssh-host " + HOST_KEY + " me@home");
    assertThat(refusal(FULL.replace(HOST_KEY, HOST_KEY + "¶      " + HOST_KEY)))
        .hasMessageContaining("one in each line");
  }

  @Test
  void anchorsAndMergesWork() {
    TeamSpec team =
        parse(
            SMALLEST
                + "bots:¶- &a {name: a, role: worker, harness: command, command: [x]}¶"
                + "- {<<: *a, name: b, role: review}");
    assertThat(team.botsWith(Role.REVIEW)).containsExactly(team.bot("b"));
    assertThat(team.bot("b").command()).containsExactly("x");
  }

  @Test
  void limitsHold() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThat(refusal(bomb.toString()).code()).isEqualTo("aliases-too-large");
    assertThat(refusal("bots: &a [*a]").code()).isEqualTo("bad-yaml");
    assertThat(refusal("bots: " + "[".repeat(100_000)).code()).isEqualTo("nested-too-deeply");
    assertThat(refusal("- ".repeat(100_000)).code()).isEqualTo("nested-too-deeply");
    assertThat(refusal(SMALLEST + "#".repeat(TeamFile.MAX_BYTES)).code())
        .isEqualTo("team-file-too-large");
    assertThat(refusal(SMALLEST + "# \033")).hasMessageStartingWith("t.yaml:6: ");
  }

  @Property(seed = "6", tries = 600)
  void aDamagedFileIsRefusedOrGivesATeamThatCanBeStored(
      @ForAll @IntRange(max = 100_000) int position,
      @ForAll @IntRange(max = 6) int removed,
      @ForAll("noise") String inserted) {
    int at = position % (FULL.length() - removed);
    try {
      TeamSpec team = parse(FULL.substring(0, at) + inserted + FULL.substring(at + removed));
      assertThat(Json.read(Json.write(team), TeamSpec.class)).isEqualTo(team);
    } catch (Refusal refusal) {
      assertThat(refusal.reason()).matches("t\\.yaml(:\\d+)?: \\P{Cc}+");
    }
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("\n\t :-?*&!|>[]{},#%@\"'\\/~<0Ux\033é").ofMaxLength(4);
  }

  private static Refusal refusal(String text) {
    return assertThrows(Refusal.class, () -> parse(text));
  }
}
