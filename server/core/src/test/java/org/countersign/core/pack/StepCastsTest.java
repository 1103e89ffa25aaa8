package org.countersign.core.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepCastsTest {
  private static final TeamSpec TEAM =
      TeamFile.parse(
          """
          name: t
          repositories: [{name: app, url: /r, gate: make}]
          providers:
          - {name: hosted, api: anthropic, base_url: 'https://a.test', tiers: {light: small, strong: large}, receives: secret}
          - {name: twin, api: anthropic, base_url: 'https://b.test', tiers: {strong: big}, prices: {priced: {input: 1, output: 1}}}
          - {name: local, api: openai, base_url: 'https://c.test', tiers: {strong: own}, receives: secret}
          - {name: cheap, api: anthropic, base_url: 'https://d.test', tiers: {light: tiny, mid: fair}}
          bots:
          - {name: coder, role: worker, harness: claude, provider: hosted, tier: strong, fallback: local}
          - {name: checker, role: review, harness: claude, provider: hosted, tier: strong}
          - {name: finder, role: scout, harness: claude, provider: hosted, tier: light}
          """,
          "team.yaml",
          null);
  private static final String FLOW =
      """
      name: own
      steps:
        scout: {kind: agent, role: scout, optional: default-off, next: {done: plan}}
        plan: {kind: agent, role: planner, read_only: true, optional: default-on, next: {done: work}}
        work: {kind: agent, WORK next: {done: review}}
        review: {kind: evaluator, REVIEW next: {approve: work, changes: work}}
      """;

  private static StepCasts.Outset outset(String work, String review, String fields) {
    return casts(FLOW.replace("WORK", work).replace("REVIEW", review), fields)
        .outset(brief(fields));
  }

  private static Brief brief(String fields) {
    return Briefs.parse((fields + "¶Objective: Do it.").replace('¶', '\n'), "b");
  }

  private static StepCasts casts(String flow, String fields) {
    Brief brief = brief(fields);
    Pack pack =
        new Pack(
            new TreeMap<>(
                Map.of("roles/scout.md", "", "roles/planner.md", "", "roles/bugfixer.md", "")));
    Pack.Treatment treatment =
        new Pack.Treatment("own", Role.WORKER, Tier.STRONG, 1, null, true, null);
    return new StepCasts(
        new Lineup(TEAM, TEAM.repository(null), treatment, brief.briefClass(), brief.choices()),
        pack,
        FlowFile.parse(flow));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                             | ''              | ''                 | coder large, coder own, checker large
          role: bugfixer,                | ''              | Scout: yes         | finder large, coder large, coder own, checker large
          tier: light,                   | tier: light,    | ''                 | coder small, coder own, checker large
          tier: light,                   | ''              | Class: complex     | coder small, coder own, checker large
          model: small,                  | ''              | ''                 | coder small, coder own, checker large
          provider: LOCAL,               | provider: twin, | ''                 | coder own, checker big
          provider: twin, model: priced, | ''              | ''                 | coder priced, checker large
          provider: twin,                | ''              | Data class: secret | data-class
          ''                             | provider: twin, | Data class: secret | data-class
          ''                             | model: small,   | ''                 | tier-too-low
          model: small, provider: hosted, | '' | Class: security¶Threat model: None. | tier-too-low
          tier: light,                   | '' | Class: security¶Threat model: None. | coder large, coder own, checker large
          ''                             | provider: cheap, | ''                | tier-too-low
          model: unheard-of,             | ''              | ''                 | no-bot-for-step
          ''                             | provider: local, | ''                | no-bot-for-step
          ''                             | ''              | Steps off: review  | step-not-optional
          ''                             | ''              | Steps on: scuot    | step-not-optional
          ''                             | ''              | Scout: no¶Steps on: scout | step-on-and-off
          """)
  void aStepChoosesWithinTheTiersAndTheDataClass(
      String work, String review, String fields, String told) {
    String outcome;
    try {
      outcome =
          outset(work, review, "Paths: src/**¶" + fields).casts().stream()
              .map(cast -> cast.bot().name() + " " + cast.model())
              .collect(Collectors.joining(", "));
    } catch (Refusal refusal) {
      outcome = refusal.code();
    }
    assertThat(outcome).isEqualTo(told);
  }

  @Test
  void anOptionalStepWithoutItsBotIsSkippedAndAWishForItIsAnswered() {
    assertThat(outset("", "", "Paths: src/**").remarks()).isEmpty();
    StepCasts.Outset wished = outset("", "", "Paths: src/**¶Steps on: plan¶Research: yes");
    assertThat(wished.switches()).isEqualTo(Map.of("plan", false));
    assertThat(wished.remarks())
        .containsExactly(
            "The flow own has no step research, so none runs.",
            "The step plan is skipped: the team has no bot with the role planner.");
  }

  @Test
  void workThatFailedGoesOnAtTheBestThatItsStepsProviderHas() {
    StepCasts casts =
        casts(
            FLOW.replace("WORK", "provider: cheap, tier: light,").replace("REVIEW", ""),
            "Paths: a");

    assertThat(casts.agent("work", false)).extracting(Cast::model).containsExactly("tiny");
    assertThat(casts.agent("work", true)).extracting(Cast::model).containsExactly("fair");
  }

  @Test
  void aScoutThatMayNotServeTheClassIsLeftOutUnlessTheBriefAsksForIt() {
    String flow =
        FLOW.replace("WORK", "")
            .replace("REVIEW", "")
            .replace("role: scout,", "role: scout, model: small,");
    StepCasts casts = casts(flow, "Class: plan");

    StepCasts.Outset outset = casts.outset(brief("Class: plan"));

    assertThat(outset.switches()).doesNotContainKey("scout");
    assertThat(outset.remarks()).singleElement().asString().contains("finder has only a light");
    assertThatThrownBy(() -> casts.outset(brief("Class: plan¶Scout: yes")))
        .hasMessageContaining("finder has only a light");
  }

  @Test
  void aClassSendsItsScoutAheadUnlessTheBriefSaysNo() {
    assertThat(outset("", "", "Class: plan").switches()).containsEntry("scout", true);
    assertThat(outset("", "", "Class: plan¶Scout: no").switches()).doesNotContainKey("scout");
  }
}
