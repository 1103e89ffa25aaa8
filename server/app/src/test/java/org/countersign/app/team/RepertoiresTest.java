package org.countersign.app.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.pack.Lineup;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.pack.StepCasts;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.countersign.core.team.Widening;
import org.countersign.pack.PackFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped pack, alone and under a team file. */
class RepertoiresTest {
  private static final Pack PACK = new Pack(PackFiles.read());
  private static final String TEAM =
      """
      name: t
      sensitive_paths: [src/auth]
      repositories:
        - {name: app, url: "https://git.example.org/app.git", gate: make, sensitive_paths: [ci/*.yml]}
        - {name: site, url: "https://git.example.org/site.git", gate: make}
      bots:
        - {name: coder, role: worker, harness: command, command: [work]}
      classes:
        keys: {flow: change, security: true}
        quick: {flow: change, tier: light}
        survey: {flow: ask, role: research}
      flows:
        ask:
          steps:
            look: {kind: agent, focus: "Look: closely", sandbox: {network: [], web_search: no}, next: {done: read}}
            read: {kind: person, next: {changes: look}}
      """;

  private static TeamSpec team(String text) {
    TeamSpec team = TeamFile.parse(text, "team.yaml", null);
    Repertoires.check(team, "team.yaml");
    return team;
  }

  private static Brief read(String briefClass, String repository, String paths, String more) {
    return Repertoires.read(
        team(TEAM),
        "Class: %s\nRepository: %s\nPaths: %s\nObjective: Do it.\n%s"
            .formatted(briefClass, repository, paths, more),
        "brief.md");
  }

  @Test
  void everyFileOfThePackShips() throws IOException {
    Path folder = Path.of(System.getProperty("countersign.checkout"), "pack");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(PACK.files().keySet())
          .containsExactlyInAnyOrderElementsOf(
              files
                  .filter(Files::isRegularFile)
                  .map(file -> folder.relativize(file).toString())
                  .filter(path -> !path.matches("pom.xml|(src|target)/.*"))
                  .toList());
    }
  }

  @Test
  void eachRoleHasItsTextAndItsSkills() {
    assertThat(Role.values())
        .allSatisfy(role ->
            assertThat(PACK.role(role)).startsWith("# Your role: ").doesNotContain("for: ["));
    assertThat(PACK.skills()).allSatisfy(skill -> assertThat(skill.roles()).isNotEmpty());
    assertThat(PACK.role(Role.LEAD))
        .contains(
            "Skill: writing a brief",
            "Skill: dispatching",
            "Skill: proposing a merge",
            "Skill: reminding")
        .doesNotContain("Skill: reviewing");
    assertThat(PACK.role(Role.PLANNER)).contains("Skill: writing a brief");
    assertThat(PACK.role(Role.WORKER)).doesNotContain("# Skill");
  }

  @Test
  void aClassWritesJustIfItsFlowPublishes() {
    for (BriefClass each : BriefClass.values()) {
      Pack.Treatment treatment = PACK.treatment(each);
      Flow flow = FlowFile.check(PACK.flowText(treatment.flow()), treatment.flow());
      Repertoire.requireKnownSkills(PACK, flow, treatment.flow());
      assertThat(flow.publishes())
          .as(each.word())
          .isEqualTo(each.writes())
          .isEqualTo(treatment.reviews() > 0);
    }
  }

  @Test
  void aTeamsClassesHaveTheirDefaults() {
    assertThat(Repertoires.under(team(TEAM)).view().classes())
        .filteredOn(ClassEntry::own)
        .extracting(
            ClassEntry::name,
            ClassEntry::tier,
            ClassEntry::reviews,
            ClassEntry::writes,
            ClassEntry::security)
        .containsExactly(
            tuple("keys", Tier.STRONG, 2, true, true),
            tuple("quick", Tier.LIGHT, 1, true, false),
            tuple("survey", Tier.STRONG, 0, false, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          standard   | app  | src/orders/**     | standard
          standard   | app  | src/*.java        | standard
          standard   | app  | src/authors/**    | standard
          standard   | site | ci/**             | standard
          quick      | app  | docs/**           | quick
          analysis   | app  | **                | analysis
          survey     | app  | **                | survey
          mechanical | app  | **                | security
          document   | app  | **/*.md           | security
          standard   | APP  | docs/a, ci/b.*    | security
          bugfix     | site | src/auth/Key.java | security
          quick      | app  | src/**            | security
          keys       | app  | src/**            | keys
          """)
  void whatThePathsCanReachDecidesTheClass(
      String asked, String repository, String paths, String given) {
    Brief brief = read(asked, repository, paths, "Threat model: A caller forges a session.");

    assertThat(Objects.requireNonNullElse(brief.choices().teamClass(), brief.briefClass().word()))
        .isEqualTo(given);
    if (brief.briefClass() == BriefClass.SECURITY) {
      refuses("threat-model-needed", () -> read(asked, repository, paths, "Threat model:"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "complex, **, '', true, high",
    "complex, **, Scout: no, false, high",
    "complex, docs/**, '', false, high",
    "security, docs/**, Scout: yes, true, high",
    "standard, **, '', false, medium",
    "mechanical, **, '', false, low",
    "mechanical, **, Effort: high, false, high"
  })
  void theClassSendsItsScoutAndSetsTheEffort(
      String name, String paths, String more, boolean scouts, String effort) {
    String bots = "  - {name: %s, role: %1$s, harness: command, command: [run]}\n";
    TeamSpec team =
        team(
            TEAM.replace("[src/auth]", "[]")
                .replace(
                    "bots:\n", "bots:\n" + bots.formatted("scout") + bots.formatted("review")));
    Brief brief =
        Repertoires.read(
            team,
            "Class: %s\nPaths: %s\n%s\nObjective: Do it.".formatted(name, paths, more),
            "brief.md");
    Pack.Treatment treatment = PACK.treatment(brief.briefClass());
    Lineup lineup =
        new Lineup(team, team.repository("site"), treatment, brief.briefClass(), brief.choices());

    StepCasts.Outset outset =
        new StepCasts(lineup, PACK, FlowFile.parse(PACK.flowText(treatment.flow()))).outset(brief);

    assertThat(outset.casts().getFirst().bot().name()).isEqualTo(scouts ? "scout" : "coder");
    assertThat(lineup.worker(false).getFirst().effort().word()).isEqualTo(effort);
  }

  @Test
  void aSpecialistIsOffUntilTheTeamHasItsBot() {
    TeamSpec team = team(TEAM);
    Brief brief = read("survey", "app", "", "");
    Pack.Treatment treatment = Repertoires.under(team).packFor(brief).treatment(brief.briefClass());

    refuses(
        "no-bot-for-role",
        () ->
            new Lineup(team, team.repository("app"), treatment, brief.briefClass(), brief.choices())
                .worker(false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          quick: {          | standard: {                  | team.yaml:10: standard is a class of the pack
          quick: {          | Quick One: {                 | team.yaml:10: classes cannot have the name
          tier: light       | role: review                 | team.yaml:10: role cannot be review
          tier: light       | reviews: 0                   | team.yaml:10: reviews
          security: true    | security: yes, reviews: 1    | team.yaml:9: reviews must be 2
          security: true    | security: yes, tier: mid     | team.yaml:9: tier must be strong
          role: research    | security: true               | makes no commit
          flow: ask         | flow: aks                    | Did you mean "ask"
          ask:              | report:                      | the pack has a flow named report
          kind: agent,      | kind: agent, provider: x,    | names the provider x
          kind: agent,      | kind: agent, skills: [breif],| Did you mean "brief"
          kind: person      | kind: publish                | team.yaml:15: the way look -> read skips the gate
          gate: make}       | gate: a, gates: {b: {command: c}}} | team.yaml:5: a gate needs paths
          """)
  void aFaultyClassOrFlowIsRefused(String from, String to, String said) {
    assertThatThrownBy(() -> team(TEAM.replace(from, to)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(said);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [src/auth]                         | [src/auth, keys]                              | false
          [src/auth]                         | []                                            | true
          quick: {flow: change, tier: light} | ''                                            | false
          quick:                             | quicker:                                      | true
          tier: light                        | security: true                                | true
          closely                            | away                                          | true
          network: [], web_search            | web_search                                    | true
          gate: make}                        | gate: make, gates: {a: {paths: [a], command: b}}} | true
          """)
  void onlyWhatIsPlainlyNarrowerNeedsNoApproval(String from, String to, boolean widens) {
    TeamSpec now = team(TEAM.replace(from, to));

    assertThat(TeamSpec.differences(team(TEAM), now)).isNotEmpty();
    assertThat(!Widening.between(team(TEAM), now).isEmpty()).isEqualTo(widens);
  }

  @Test
  void anotherFirstStepIsAWidening() {
    String look = "      look: {kind: agent, next: {done: more}}\n";
    String more = "      more: {kind: agent, next: {done: read}}\n";
    String head = TEAM.substring(0, TEAM.indexOf("      look:"));
    String read = "      read: {kind: person, next: {changes: look}}\n";

    assertThat(Widening.between(team(head + look + more + read), team(head + more + look + read)))
        .singleElement()
        .asString()
        .contains("flows.ask.start");
  }

  @Test
  void aPolicyIsStoredWholeAndOneWithoutTheseKeysAsBefore() {
    TeamSpec team = team(TEAM);
    TeamSpec stored = Json.read(Json.write(team), TeamSpec.class);

    assertThat(stored).isEqualTo(team);
    assertThat(FlowFile.parse(stored.method().flowText("ask")).step("look").asks().focus())
        .isEqualTo("Look: closely");
    assertThat(
            Json.write(
                team(
                    "name: t\nrepositories: [{name: a, url: 'https://git.example.org/a', gate: make}]")))
        .doesNotContain("classes", "flows", "sensitive", "gates", "method");
  }
}
