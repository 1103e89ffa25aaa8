package org.countersign.core.team;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Briefs;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.pack.Lineup;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.StepCasts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineupTest {
  private static final String FILE =
      """
      name: t
      repositories: [{name: app, url: /r, gate: make}]
      providers:
      - {name: hosted, api: anthropic, base_url: 'https://a.test', tiers: {light: small, strong: large}, efforts: {light: low}}
      - {name: twin, api: anthropic, base_url: 'https://A.test:443/eu', tiers: {strong: large}}
      - {name: local, api: openai, base_url: 'http://b.test', tiers: {light: tiny, strong: own}, receives: confidential}
      bots:
      - {name: coder, role: worker, harness: claude, provider: hosted, tier: strong, fallback: local}
      - {name: checker, role: review, harness: claude, provider: twin, tier: strong, fallback: {provider: local, model: own}}
      host_classes: {a.test: secret}
      network: [a.test]
      """;

  private static Lineup lineup(String file, String fields) {
    TeamSpec team = Samples.parse(file);
    Brief brief = Briefs.parse(("Paths: **¶Objective: Do it.¶" + fields).replace('¶', '\n'), "b");
    Tier tier = brief.briefClass() == BriefClass.MECHANICAL ? Tier.LIGHT : Tier.STRONG;
    return new Lineup(
        team,
        team.repository(null),
        new Pack.Treatment("change", Role.WORKER, tier, 1),
        brief.briefClass(),
        brief.choices());
  }

  private static String told(List<Casting.Cast> casts) {
    return casts.stream()
        .map(cast ->
            "%s %s%s"
                .formatted(
                    cast.bot().harness().word(),
                    cast.model(),
                    cast.effort() == null ? "" : " " + cast.effort().word()))
        .collect(joining(", "));
  }

  private static StepCasts.Outset outset(String file, String fields) {
    Flow flow =
        FlowFile.parse(
            "{name: f, steps: {a: {kind: agent, next: {done: b}}, b: {kind: evaluator, next: {approve: a, changes: a}}}}");
    return new StepCasts(lineup(file, fields), new Pack(new TreeMap<>()), flow)
        .outset(Briefs.parse("Paths: **\nObjective: Do it.", "b"));
  }

  private static void refused(String code, String file, String fields) {
    assertThatThrownBy(() -> outset(file, fields))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                           | claude large, codex own
          Class: mechanical            | claude small low, codex tiny
          Tier: Light                  | claude small low, codex tiny
          Class: mechanical¶Tier: strong¶Effort: max | claude large max, codex own max
          Effort: 3 days¶Owner: ops    | claude large, codex own
          ## Effort¶3 days¶Owner: ops  | claude large, codex own
          Data class: confidential     | codex own
          ## data-class¶¶Confidential  | codex own
          """)
  void theBriefChoosesTierEffortAndWhoMaySeeIt(String fields, String casts) {
    assertThat(told(lineup(FILE, fields).worker(false))).isEqualTo(casts);
  }

  @Test
  void failedWorkGoesToStrongWhereThereIsOne() {
    Lineup lineup = lineup(FILE, "Tier: light");
    assertThat(told(lineup.worker(true))).isEqualTo("claude large, codex own");
    assertThat(lineup.hasStrongerThan(lineup.worker(false).getFirst())).isTrue();
    Lineup fixed =
        lineup(FILE.replace("hosted, tier: strong", "hosted, model: unlisted"), "Tier: light");
    assertThat(fixed.hasStrongerThan(fixed.worker(false).getFirst())).isFalse();
  }

  @Test
  void someWorkNeverRunsBelowStrong() {
    refused("tier-too-low", FILE, "Class: security¶Tier: mid");
    refused(
        "tier-too-low",
        FILE.replace("hosted, tier: strong, fallback: local", "hosted, model: small"),
        "Class: security");
    refused(
        "tier-too-low",
        FILE.replaceFirst("provider: twin.*", "provider: hosted, tier: strong, model: small}"),
        "");
    assertThat(
            told(
                lineup(FILE.replace("model: own", "model: tiny"), "")
                    .reviewer(0, "coder", Set.of())))
        .isEqualTo("claude large");
  }

  @Test
  void aBriefRaisesItsClassAndNeverLowersIt() {
    refused("data-class", FILE, "Data class: secret");
    refused(
        "data-class",
        FILE.replace("gate: make", "gate: make, data_class: secret"),
        "Data class: public");
    refused("unknown-data-class", FILE, "Data class: confidental");
    refused("unknown-field", FILE, "Data clas: confidential");
  }

  @Test
  void aReviewerCanBeHeldToAnotherProviderWhateverItsName() {
    String file = FILE + "review_on_other_provider: true";
    assertThat(told(lineup(FILE, "").reviewer(0, "coder", Set.of("a.test:443"))))
        .isEqualTo("claude large, codex own");
    assertThat(told(lineup(file, "").reviewer(0, "coder", Set.of("a.test:443"))))
        .isEqualTo("codex own");
    refused("same-provider", file.replace(", fallback: {provider: local, model: own}", ""), "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fallback: local | fallback: lokal                           | not among the team's providers
          fallback: local | fallback: {provider: local, harness: claude} | must be codex
          fallback: local | fallback: local, limits: {turns: 5}       | cannot hold the bot's limit on turns
          tier: strong, fallback: local | tier: light, fallback: twin | has none for the tier light
          fallback: local | version: latest                           | not one exact version
          twin, tier: strong | twin, tier: strong, resume: true       | each review starts afresh
          receives: confidential | 'receives: '                       | is empty
          gate: make | 'gate: make, data_class: '                     | is empty
          """)
  void aFaultyFileIsRefused(String was, String is, String words) {
    assertThatThrownBy(() -> Samples.parse(FILE.replace(was, is))).hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          receives: confidential | receives: secret | true
          receives: confidential | receives: public | false
          gate: make | gate: make, data_class: public | true
          gate: make | gate: make, data_class: secret | false
          a.test: secret | a.test: internal | false
          a.test: secret | a.test: secret, b.test: secret | true
          network: [a.test] | network: [a.test, b.test] | true
          network: [a.test] | review_on_other_provider: true | false
          ', fallback: local' | '' | false
          fallback: local | fallback: twin | true
          fallback: local | fallback: local, skills: true | true
          """)
  void wideningIsSeenAndEveryKeySurvivesStorage(String was, String is, boolean widens) {
    TeamSpec now = Samples.parse(FILE.replace(was, is));
    assertThat(TeamSpec.differences(Samples.parse(FILE), now)).isNotEmpty();
    assertThat(Widening.between(Samples.parse(FILE), now).isEmpty()).isEqualTo(!widens);
    assertThat(Json.read(Json.write(now), TeamSpec.class)).isEqualTo(now);
  }

  @ParameterizedTest
  @CsvSource({
    "other.test, INTERNAL",
    "wiki.corp.test, CONFIDENTIAL",
    "vault.corp.test, SECRET",
    "VAULT.corp.test:443, SECRET",
    "vault.corp.test:8443, INTERNAL",
    "blog.corp.test, PUBLIC",
    "*.corp.test, PUBLIC",
    "*.test, PUBLIC",
    "*.lab.corp.test, CONFIDENTIAL"
  })
  void aHostReceivesWhatItsNarrowestRuleSays(String entry, DataClass most) {
    assertThat(
            new Receivers(
                    Map.of(
                        "*.corp.test",
                        DataClass.CONFIDENTIAL,
                        "vault.corp.test",
                        DataClass.SECRET,
                        "blog.corp.test",
                        DataClass.PUBLIC))
                .of(entry))
        .isEqualTo(most);
  }
}
