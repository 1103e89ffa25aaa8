package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.people.OrganisationRole.ADMIN;
import static org.countersign.app.people.OrganisationRole.OPERATOR;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.app.keys.KeySources;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.core.Home;
import org.countersign.core.budget.Account;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrganisationsTest {
  private final Organisations organisations = get(Organisations.class);
  private final Invitations invitations = get(Invitations.class);
  private final Credentials credentials = get(Credentials.class);
  private final Roles roles = get(Roles.class);
  private final Caller operator = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final String name = "office-" + UUID.randomUUID().toString().substring(0, 8);

  @Test
  void theFirstAdminRunsTheOrganisationAndTheOperatorIsNotInIt() {
    Caller admin = found();
    Caller clerk = signIn(invitations.invite(admin, "clerk"));
    Cap cap = new Cap(5L, null);

    get(OrganisationBudgets.class).set(admin, Account.Period.ofKey("per_day"), cap);

    assertThat(get(People.class).me(admin).roles()).containsExactly(ADMIN);
    assertThat(organisations.of(clerk).name()).isEqualTo(name);
    assertThat(organisations.list(operator)).contains(organisations.of(admin));
    assertThat(get(OrganisationBudgets.class).get(operator)).isEqualTo(Budget.NONE);
    refuses("person-unknown", () -> invitations.link(operator, admin.person().toString()));
    refuses("role-missing", () -> organisations.list(admin));
    refuses("role-missing", () -> organisations.create(admin, "another", null));
    refuses("role-missing", () -> organisations.inviteAdmin(admin, name, "friend"));
    refuses("role-missing", () -> roles.set(admin, "clerk", Set.of(OPERATOR)));
    refuses("role-missing", () -> roles.set(clerk, "clerk", Set.of(ADMIN)));
    refuses(
        "role-missing",
        () -> get(OrganisationBudgets.class).set(clerk, Account.Period.ofKey("per_day"), cap));
  }

  @Test
  void theOperatorNeverGetsALinkForSomebodyWhoHasSignedIn() {
    Invitation lost = organisations.create(operator, name, "head").invitation();
    Caller admin = signIn(organisations.inviteAdmin(operator, name, "HEAD"));

    assertThat(admin.person()).isEqualTo(lost.person().id());
    refuses("name-taken", () -> organisations.inviteAdmin(operator, name, "head"));
    organisations.inviteAdmin(operator, name, "deputy");
    assertThat(get(PeopleRecord.class).read(admin, null, 2).lines())
        .extracting(PeopleRecord.Line::text)
        .containsExactly(
            "The operator gave deputy the role admin.", "The operator invited deputy.");
  }

  @Test
  void aNameIsPlainAndTakenOnce() {
    organisations.create(operator, name, null);

    refuses(
        "name-taken", () -> organisations.create(operator, name.toUpperCase(Locale.ROOT), null));
    refuses("name-taken", () -> organisations.create(operator, "default", null));
    refuses("organisation-unknown", () -> organisations.inviteAdmin(operator, "nowhere", "head"));
    for (String bad : List.of("", "a/b", "-a", "Büro", "operator", "x".repeat(41))) {
      refuses("bad-name", () -> organisations.create(operator, bad, null));
    }
  }

  @Test
  void theFirstPersonIsOperatorAndAdminOfTheFirstOrganisation() {
    Caller first = get(FirstPerson.class).ensure();
    String id = first.person().toString();
    roles.set(first, signIn(invitations.invite(first, name)).person().toString(), Set.of(ADMIN));

    assertThat(organisations.named("default")).contains(first.organisation());
    assertThat(roles.of(first).roles()).containsExactlyInAnyOrder(OPERATOR, ADMIN);
    refuses("first-person", () -> roles.set(first, id, Set.of(OPERATOR)));
  }

  @Test
  void anAdminCannotBecomeOperatorByWayOfALink() {
    Caller admin = signIn(invitations.invite(operator, "admin"));
    roles.set(operator, "admin", Set.of(ADMIN));
    Invitation kept = invitations.invite(admin, "deputy");

    roles.set(operator, "deputy", Set.of(OPERATOR));

    assertThat(credentials.redeem(code(kept))).isEmpty();
    refuses("role-missing", () -> invitations.link(admin, "deputy"));
    refuses("role-missing", () -> invitations.disable(admin, "deputy"));
    refuses("role-missing", () -> roles.set(admin, "deputy", Set.of()));
  }

  @Test
  void anOrganisationKeepsAnAdminAndARoleEndsAtOnce() {
    Caller admin = found();
    Caller deputy = signIn(invitations.invite(admin, "deputy"));
    refuses("last-admin", () -> roles.set(admin, "head", Set.of()));
    refuses("last-admin", () -> invitations.disable(admin, "head"));
    roles.set(admin, "deputy", Set.of(ADMIN));
    Rights before = roles.of(admin);

    roles.set(deputy, "head", Set.of());

    refuses("role-missing", () -> invitations.invite(admin, "friend"));
    assertThat(roles.of(admin).include(before)).isFalse();
    assertThat(get(PeopleRecord.class).read(admin, null, 100).lines())
        .extracting(PeopleRecord.Line::person)
        .containsOnly(admin.person());
  }

  @Test
  void theDatabasesOwnerForgesNoRoleAndNoName() {
    Caller admin = found();
    Caller clerk = signIn(invitations.invite(admin, "clerk"));
    UUID id = admin.organisation();

    TestDatabase.asOwner(
        id,
        "insert into organisation_role select organisation_id, ?, role, seal from organisation_role where organisation_id = ?",
        clerk.person(),
        id);
    TestDatabase.asOwner(
        id, "update organisation_role set role = 'AUDITOR' where person_id = ?", admin.person());
    TestDatabase.asOwner(
        id,
        "update directory.organisation set organisation_id = ? where organisation_id = ?",
        operator.organisation(),
        id);

    assertThat(roles.of(clerk).roles()).isEmpty();
    assertThat(roles.of(admin).roles()).isEmpty();
    assertThat(organisations.named(name)).isEmpty();
  }

  @Test
  void aKeySourceServesOneOrganisation(@TempDir Path folder) throws IOException {
    Home home = new Home(folder);
    UUID tenant = found().organisation();
    Files.createDirectories(home.keySources());
    Files.writeString(home.keySources().resolve("ours.properties"), "file=ours.pem");
    Files.writeString(
        home.keySources().resolve("theirs.properties"), "file=theirs.pem\norganisation=" + tenant);
    Function<UUID, List<String>> usable =
        id ->
            new KeySources(home)
                .namesFor(id, TestDatabase.database().call(id, Operators::areAtHome));

    assertThat(usable.apply(operator.organisation())).containsExactly("ours");
    assertThat(usable.apply(tenant)).containsExactly("theirs");
  }

  private Caller found() {
    return signIn(organisations.create(operator, name, "head").invitation());
  }

  private Caller signIn(Invitation invitation) {
    return credentials.redeem(code(invitation)).orElseThrow();
  }

  private static String code(Invitation invitation) {
    return invitation.path().replaceAll(".*=", "");
  }
}
