package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {
  private static final String FILE =
      """
      name: t
      repositories:
        - {name: app, url: /r, gate: make, gate_files: [a, b], network: [a.test, b.test]}
        - {name: site, url: /s, gate: make}
      bots:
        - {name: coder, role: worker, harness: command, command: [w], network: [c.test], limits: {time: 10m}}
        - {name: strict, role: review, harness: command, command: [r]}
        - {name: mild, role: review, harness: command, command: [m]}
      budget: {per_run: {tokens: 100}}
      authority: {open_relaxations: 5, signatures: relaxing}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [a.test, b.test] | [b.test] | false
          [a.test, b.test] | [b.test, d.test] | true
          gate_files: [a, b] | gate_files: [a, b, c] | false
          gate_files: [a, b] | gate_files: [a] | true
          /r, gate: make | /r, gate: "true" | true
          url: /r | url: /r, image: jdk:25 | true
          command: [r] | command: [r], image: jdk:25 | true
          url: /r | url: /other | true
          - {name: site, url: /s, gate: make} | '' | false
          - {name: strict, role: review, harness: command, command: [r]} | '' | true
          network: [c.test], | '' | false
          command: [r] | command: [r], network: [c.test] | true
          time: 10m | time: 9m | false
          time: 10m | time: 11m | true
          time: 10m | time: 10m, processes: 9000 | true
          tokens: 100 | tokens: 99 | false
          tokens: 100 | tokens: 101 | true
          {tokens: 100} | {tokens: 100}, per_day: {tokens: 5} | false
          per_run | per_day | true
          signatures: relaxing | signatures: all | false
          signatures: relaxing | signatures: none | true
          open_relaxations: 5 | open_relaxations: 6 | true
          open_relaxations: 5 | open_relaxations: 4, four_eyes: no | true
          """)
  void whatIsNotPlainlyNarrowerWidens(String was, String is, boolean widens) {
    TeamSpec old = Samples.parse(FILE);
    TeamSpec now = Samples.parse(FILE.replace(was, is));
    assertThat(now).isNotEqualTo(old);
    assertThat(!Widening.between(old, now).isEmpty()).isEqualTo(widens);
  }

  @Test
  void anImageWidensWhenItChangesOrGoes() {
    TeamSpec old = Samples.parse(FILE.replace("url: /r", "url: /r, image: jdk:25"));
    TeamSpec other = Samples.parse(FILE.replace("url: /r", "url: /r, image: jdk:21"));
    assertThat(Widening.between(old, other)).singleElement().asString().contains("app.image");
    assertThat(Widening.between(old, Samples.parse(FILE))).hasSize(1);
    assertThat(Widening.between(old, old)).isEmpty();
  }

  @Test
  void evidenceNotesWidenOnlyWhenTurnedOn() {
    TeamSpec off = Samples.parse(FILE);
    TeamSpec on = Samples.parse(FILE.replace("url: /r", "url: /r, evidence_notes: true"));
    assertThat(Widening.between(off, on)).singleElement().asString().contains("app.evidence_notes");
    assertThat(Widening.between(on, off)).isEmpty();
    assertThat(Json.write(off)).doesNotContain("evidence_notes");
  }

  @Test
  void moreDeniedCommandsNarrow() {
    TeamSpec one = Samples.parse(FILE + "denied_commands: [git  push]");
    TeamSpec two = Samples.parse(FILE + "denied_commands: [terraform apply, git push]");

    assertThat(Widening.between(one, two)).isEmpty();
    assertThat(Widening.between(two, one)).isNotEmpty();
    assertThat(Widening.between(one, Samples.parse(FILE))).isNotEmpty();
  }

  @Test
  void fewerParallelRunsNarrow() {
    List<TeamSpec> steps =
        List.of("", "parallel_runs: 3", "parallel_runs: 2").stream()
            .map(key -> Samples.parse(FILE + key))
            .toList();
    for (int i = 1; i < steps.size(); i++) {
      assertThat(Widening.between(steps.get(i - 1), steps.get(i))).isEmpty();
      assertThat(Widening.between(steps.get(i), steps.get(i - 1))).hasSize(1);
    }
  }

  @Test
  void webSearchWidensAndNeedsAProvider() {
    String file =
        """
        name: t
        repositories: [{name: a, url: /a, gate: x}]
        providers: [{name: p, api: openai, base_url: 'https://p.test'}]
        bots: [{name: b, role: worker, harness: command, command: [x], %s}]
        """;
    TeamSpec without = Samples.parse(file.formatted("provider: p"));
    TeamSpec with = Samples.parse(file.formatted("provider: p, web_search: true"));
    assertThat(Widening.between(without, with)).containsExactly("+ bots.b.web_search: true");
    assertThat(Widening.between(with, without)).isEmpty();
    assertThatThrownBy(() -> Samples.parse(file.formatted("web_search: true")))
        .hasMessageContaining("needs provider");
  }

  @Test
  void aBotsOwnLimitsNarrowUntilTheyAreLifted() {
    String file =
        "name: t\nrepositories: [{name: a, url: /a, gate: x}]\nbots: [{name: b, role: worker, harness: command, command: [x]";
    for (List<String> narrowing :
        List.of(
            List.of("", ", limits: {upload: 2MiB}", ", limits: {upload: 1MiB}"),
            List.of("", ", until: 2030-01-31", ", until: 2030-01-30"),
            List.of(
                "", ", budget: {per_month: {tokens: 9}}", ", budget: {per_month: {tokens: 8}}"))) {
      List<TeamSpec> steps =
          narrowing.stream()
              .map(keys -> TeamFile.parse(file + keys + "}]", "team.yaml", null))
              .toList();
      for (int i = 1; i < steps.size(); i++) {
        assertThat(Widening.between(steps.get(i - 1), steps.get(i))).isEmpty();
        assertThat(Widening.between(steps.get(i), steps.get(i - 1))).hasSize(1);
      }
    }
  }
}
