package org.countersign.app.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.team.TeamDocument.ABSENT;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.team.Applied;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Difference;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamFormsTest {
  private final TeamForms forms = get(TeamForms.class);
  private TestTeam team;
  private TeamDocument opened;

  @BeforeEach
  void openTheForms(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.teamKeys.put("network", List.of("a.test", "b.test"));
    team.apply();
    opened = forms.open(team.first, team.name);
  }

  private Edit put(String dotted, @Nullable Object value) {
    List<String> path = List.of(dotted.split("\\.", -1));
    return new Edit.Put(
        path, opened.get(path), value == null ? ABSENT : Json.MAPPER.valueToTree(value));
  }

  private Proposal propose(Edit... edits) {
    return forms.propose(team.first, team.name, List.of(edits));
  }

  private Applied save(Edit... edits) {
    return forms.save(team.first, propose(edits));
  }

  private TeamSpec policy() {
    return forms.policy(team.first, team.name);
  }

  @Test
  void aWideningWaitsLikeAnyOtherAndALeadChangesNothing() {
    Caller second = team.join(TeamRole.LEAD, TeamRole.APPROVER);
    Edit more = put("network", List.of("a.test", "b.test", "c.test"));
    refuses("role-missing", () -> forms.propose(second, team.name, List.of(more)));
    refuses("role-missing", () -> forms.save(second, propose(more)));

    String request = save(more).waitingRequest();

    assertThat(policy().network()).doesNotContain("c.test");
    team.allow(second, request);
    assertThat(policy().network()).contains("c.test");
  }

  @Test
  void onlyTheDifferenceThatWasShownIsSaved() {
    Edit mine = put("network", List.of("a.test", "b.test", "c.test"));
    Proposal shown = propose(mine, put("budget.per_day.tokens", "10"));
    save(put("network", List.of("a.test")), put("budget.per_day.tokens", "20"));

    refuses("changed-meanwhile", () -> forms.save(team.first, shown));

    Proposal again = propose(mine, put("budget.per_day.tokens", "10"));
    assertThat(again.after().network()).containsExactly("a.test", "c.test");
    assertThat(again.overwrites()).containsExactly(List.of("budget", "per_day", "tokens"));
  }

  @Test
  void aRemovedBotIsNotBroughtBackByAnOpenForm() {
    String bot = "bots." + policy().bots().getFirst().name();
    save(put(bot, null));

    refuses("changed-meanwhile", () -> propose(put(bot + ".tier", "strong")));
  }

  @Test
  void anOutdatedRequestIsMadeAgainWithoutUndoingWhatCameBetween() {
    team.join(TeamRole.APPROVER);
    String worker = "bots." + policy().bots().getFirst().name();
    String request =
        save(
                put("network", List.of("a.test", "b.test", "c.test")),
                put("services", List.of(Map.of("name", "db", "host", "db.test", "port", "5432"))),
                put(worker + ".sandbox.services", List.of("db")),
                put(
                    "bots.extra",
                    Map.of(
                        "name",
                        "extra",
                        "role",
                        "planner",
                        "harness",
                        "command",
                        "command",
                        List.of("true"))),
                new Edit.PutFirst("bots", policy().bots().getLast().name()))
            .waitingRequest();
    assertThat(forms.isOutdated(team.first, team.name, request)).isFalse();
    TeamSpec wanted = forms.proposeAgain(team.first, team.name, request).after();
    save(put("network", List.of("a.test")), put(worker + ".until", "2099-01-01"));
    assertThat(forms.isOutdated(team.first, team.name, request)).isTrue();

    Proposal again = forms.proposeAgain(team.first, team.name, request);

    assertThat(again.overwrites()).isEmpty();
    assertThat(TeamSpec.differences(wanted, again.after())).hasSize(2);
    assertThat(again.after().network()).containsExactly("a.test", "c.test");
    assertThat(again.text()).contains("2099-01-01", "db.test");
    assertThat(again.after().bots())
        .extracting(BotSpec::role)
        .containsExactly(Role.REVIEW, Role.WORKER, Role.PLANNER);
  }

  @Test
  void aChangeThatAWaitingRequestWouldUndoIsRefused() {
    Caller approver = team.join(TeamRole.APPROVER);
    Edit service =
        put("services", List.of(Map.of("name", "db", "host", "db.test", "port", "5432")));
    String request = save(put("network", List.of("c.test"))).waitingRequest();

    refuses("change-waits", () -> save(service));

    team.allow(approver, request);
    assertThat(propose(service).differences())
        .singleElement()
        .extracting(Difference::after)
        .isEqualTo("[\"db = db.test:5432\"]");
  }

  @Test
  void aMissingPermitAndATakenNameAreLaidAtTheirFields() {
    Caller admin = team.join(TeamRole.ADMIN);
    String repository = policy().repositories().getFirst().name();
    List<Edit> folder =
        List.of(put("repositories." + repository + ".toolchain", List.of("/opt/jdk")));

    assertThat(
            catchThrowableOfType(Misfit.class, () -> forms.propose(admin, team.name, folder))
                .path())
        .containsExactly("repositories", repository, "toolchain");
    assertThat(
            catchThrowableOfType(
                    Misfit.class,
                    () -> forms.proposeNew(team.first, List.of(put("name", team.name))))
                .path())
        .containsExactly("name");
    refuses("role-missing", () -> forms.proposeNew(admin, List.of(put("name", team.name))));
  }

  @Test
  void twoEditsOfTheTextAreJoinedAndMineWinsAClash() {
    assertThat(MergedText.of("a\nb\nc\n", "A\nb\nc\n", "a\nb\nç"))
        .isEqualTo(new MergedText("A\nb\nç\n", false));
    assertThat(MergedText.of("a\nb\nc\n", "A\nb\nC\n", "a\nb\nç\n"))
        .isEqualTo(new MergedText("A\nb\nç\n", true));
  }
}
