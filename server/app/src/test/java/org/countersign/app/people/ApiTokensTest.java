package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.ApiTokens.TokenForm;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTokensTest {
  private final ApiTokens tokens = get(ApiTokens.class);
  private final Caller admin = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final Caller clerk = Services.newPerson(admin.organisation(), false);

  @Test
  void severalWorkSideBySideAndEndOneByOne() {
    String plain = get(Credentials.class).replaceToken(clerk);
    String reader = make(clerk, "reader");
    String worker = make(clerk, "worker", Scope.WORK);

    assertThat(tokens.holderOf(worker).orElseThrow().limits().scopes())
        .containsExactlyInAnyOrder(Scope.READ, Scope.WORK);
    assertThat(get(Credentials.class).holderOf(worker)).isEmpty();
    assertThat(tokens.list(clerk, false))
        .extracting(token -> token.usedAt() != null)
        .containsExactly(false, true);
    refuses("name-taken", () -> make(clerk, "WORKER"));

    tokens.revoke(clerk, "worker");

    assertThat(tokens.holderOf(worker)).isEmpty();
    assertThat(tokens.holderOf(reader)).isPresent();
    assertThat(get(Credentials.class).holderOf(plain)).contains(clerk);
    get(Invitations.class).disable(admin, clerk.person().toString());
    assertThat(tokens.holderOf(reader)).isEmpty();
    assertThat(tokens.list(admin, true)).isEmpty();
  }

  @Test
  void aTokenExpires() {
    String token = make(clerk, "reader");

    assertThat(after(Duration.ofDays(89)).holderOf(token)).isPresent();
    assertThat(after(Duration.ofDays(91)).holderOf(token)).isEmpty();
    refuses(
        "bad-value", () -> tokens.create(clerk, new TokenForm("long", null, "400d", null, null)));
  }

  @Test
  void onlyAnAdminOfTheSameOrganisationRevokesAnothersToken() {
    make(admin, "admins");
    String token = make(clerk, "clerks");
    List<String> ids = tokens.list(admin, true).stream().map(each -> each.id().toString()).toList();
    Caller stranger = Services.newPerson(TestDatabase.newOrganisation(), true);

    refuses("role-missing", () -> tokens.list(clerk, true));
    refuses("token-unknown", () -> tokens.revoke(clerk, ids.getFirst()));
    refuses("token-unknown", () -> tokens.revoke(stranger, ids.getLast()));
    tokens.revoke(admin, ids.getLast());
    assertThat(tokens.holderOf(token)).isEmpty();
  }

  @Test
  void theDatabasesOwnerCannotWidenAToken() {
    String token = make(clerk, "reader");

    TestDatabase.asOwner(
        admin.organisation(),
        "update api_token set scopes = 'READ,APPROVE' where person_id = ?",
        clerk.person());

    assertThat(tokens.holderOf(token)).isEmpty();
  }

  @Test
  void aServiceGetsNoScopeThatNeedsAPerson() {
    for (Scope scope : List.of(Scope.APPROVE, Scope.ADMIN)) {
      refuses(
          "bad-scope",
          () -> tokens.create(clerk, new TokenForm("ci", List.of(scope), null, null, true)));
    }
  }

  @Test
  void aTokenKeepsToItsTeamAndApprovesNothingInPassing(@TempDir Path folder) {
    new TestTeam(folder, "one", admin).apply();
    new TestTeam(folder, "two", admin).apply();
    Caller inOne =
        tokens
            .holderOf(tokens.create(admin, new TokenForm("ci", null, null, "one", true)).token())
            .orElseThrow();
    Caller changer = tokens.holderOf(make(admin, "changer", Scope.ADMIN)).orElseThrow();

    assertThat(get(Teams.class).list(inOne)).extracting(TeamView::name).containsExactly("one");
    refuses("team-unknown", () -> get(Teams.class).get(inOne, "two"));
    assertThat(get(SecretChanges.class).set(changer, "one", "KEY", "a-long-value").applied())
        .isFalse();
    assertThat(get(SecretChanges.class).set(admin, "two", "KEY", "a-long-value").applied())
        .isTrue();
  }

  private String make(Caller owner, String name, Scope... scopes) {
    return tokens.create(owner, new TokenForm(name, List.of(scopes), null, null, null)).token();
  }

  private static ApiTokens after(Duration time) {
    Clock later = Clock.offset(Clock.systemUTC(), time);
    Database database = TestDatabase.database();
    Seals seals = get(Seals.class);
    return new ApiTokens(
        database, new Credentials(database, later, seals), seals, later, get(PeopleRecord.class));
  }
}
