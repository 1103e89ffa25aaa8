package org.countersign.app.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Renderings;
import org.countersign.app.team.Repertoires;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.PackBase;
import org.countersign.core.pack.PackHistory;
import org.countersign.core.pack.PackHistory.Part;
import org.countersign.core.render.RenderScope;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Applied;
import org.countersign.core.team.PackExtension;
import org.countersign.core.team.RoleTool;
import org.countersign.core.team.TeamDocument;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PackVersionsTest {
  private static final String WORDS =
      """
      rules: [Name no customer.]
      roles:
        worker: {text: Count in medlars.}
      """;

  private final OrganisationPacks organisation = get(OrganisationPacks.class);
  private final TeamPacks packs = get(TeamPacks.class);
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.worker += "; cat $COUNTERSIGN_PROMPT";
    team.apply();
  }

  @Test
  void aTaskKeepsThePackAsItWasExtended() {
    assertThat(history().versions().getFirst().digest())
        .isEqualTo(Sha256.hex(Json.write(Repertoires.SHIPPED)));
    set(team.first, WORDS);
    extend("skills: {money: {for: [worker], text: Round to even.}}");
    String id = team.submit(TestTeam.BRIEF);
    set(team.first, "");

    team.drain(id);

    assertThat(team.log(id, RunView.Kind.WORKER))
        .containsSubsequence(
            "The organisation's rules",
            "Name no customer.",
            "Added by the organisation",
            "Count in medlars.",
            "Round to even.");
    assertThat(history().versions())
        .extracting(PackHistory.Version::part)
        .containsExactly(Part.ORGANISATION, Part.TEAM, Part.ORGANISATION, Part.RELEASE);
    assertThat(packs.difference(team.first, team.name, 2, 3).files())
        .singleElement()
        .satisfies(file -> assertThat(file.hunks()).contains("+Round to even."));
    refuses("version-unknown", () -> packs.difference(team.first, team.name, 0, 9));
  }

  @Test
  void fewerToolsHoldAtOnceAndMoreNeedApproval() {
    Caller approver = team.join(TeamRole.APPROVER);

    assertThat(extend("roles: {worker: {read_only: true}}").waitingRequest()).isNull();
    TaskView task = team.drain(team.submit(TestTeam.BRIEF));
    assertThat(task.head()).isNull();
    assertThat(team.log(task.id(), RunView.Kind.WORKER)).contains("kept only in: nothing");

    String request = extend("roles: {worker: {tools: [write]}}").waitingRequest();
    assertThat(history().tools().get("worker")).doesNotContain(RoleTool.WRITE);
    team.allow(approver, Objects.requireNonNull(request));
    assertThat(history().tools().get("worker")).containsExactly(RoleTool.WRITE);
  }

  @Test
  void theOrganisationLoosensOnlyWithItsSecondAdmin(@TempDir Path folder) {
    Caller second = Services.newPerson(team.first.organisation(), true);
    refuses("role-missing", () -> set(team.join(TeamRole.ADMIN), WORDS));
    assertThat(set(team.first, "roles: {ops: {tools: []}}").waiting()).isNull();

    String digest = Objects.requireNonNull(set(team.first, WORDS).waiting());

    assertThat(rendered(team)).doesNotContain("medlars");
    refuses("four-eyes", () -> organisation.approve(team.first, digest));
    refuses("request-stale", () -> organisation.approve(second, "0".repeat(64)));
    assertThat(organisation.approve(second, digest).waiting()).isEmpty();
    TestTeam later = new TestTeam(folder, "later", team.first);
    later.apply();
    assertThat(List.of(rendered(team), rendered(later)))
        .allSatisfy(text -> assertThat(text).contains("Count in medlars.", "Name no customer."));
    assertThat(packs.history(team.first, "later").versions()).hasSize(1);
  }

  @Test
  void anUpdateKeepsTheExtensionAndGivesNoToolByItself() {
    set(team.first, WORDS);
    SortedMap<String, String> files = new TreeMap<>(Repertoires.SHIPPED.files());
    files.put("roles/worker.md", "An older text.\n");
    SortedMap<String, List<RoleTool>> tools = new TreeMap<>(PackLedger.RELEASE.tools());
    tools.put("worker", List.of(RoleTool.WRITE));
    organisation.follow(
        team.first.organisation(), new PackBase(new Pack(files), tools, PackExtension.NONE));
    assertThat(history().tools().get("worker")).containsExactly(RoleTool.WRITE);

    organisation.follow(team.first.organisation(), PackLedger.RELEASE);

    assertThat(packs.difference(team.first, team.name, null, null).files())
        .singleElement()
        .satisfies(file -> assertThat(file.hunks()).contains("-An older text."));
    assertThat(rendered(team)).contains("Count in medlars.").doesNotContain("An older text.");
    assertThat(history().tools().get("worker")).containsExactly(RoleTool.WRITE);
    assertThat(history().notApplied()).hasSize(2);
    organisation.approve(team.first, organisation.get(team.first).waiting().getFirst().digest());
    assertThat(history().tools().get("worker")).containsExactly(RoleTool.values());
    assertThat(history().notApplied()).isEmpty();
  }

  @Test
  void botsGetOnlyWhatTheLedgerNames() {
    set(team.first, WORDS);

    team.asOwner(
        "update pack_version set content = replace(content, 'medlars', 'quinces') where organisation_id = ?",
        team.first.organisation());
    assertThat(rendered(team)).contains("medlars");

    team.asOwner(
        "update frozen set content = replace(content, 'medlars', 'quinces') where organisation_id = ?",
        team.first.organisation());
    refuses("frozen-altered", () -> team.submit(TestTeam.BRIEF));
  }

  private OrganisationPack.Outcome set(Caller by, String text) {
    return organisation.set(by, new OrganisationPack.Order(text, null, false));
  }

  private Applied extend(String yaml) {
    team.teamKeys.put("pack", TeamDocument.fromYaml(yaml, "pack"));
    return team.apply();
  }

  private PackHistory history() {
    return packs.history(team.first, team.name);
  }

  private static String rendered(TestTeam of) {
    return Json.write(get(Renderings.class).of(of.first, of.name, RenderScope.DEFAULT));
  }
}
