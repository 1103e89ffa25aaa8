package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.people.Invitations.OpenLink;
import org.countersign.app.people.People.Person;
import org.countersign.app.people.People.State;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Services;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;

class InvitationsTest {
  private final Database database = TestDatabase.database();
  private final Credentials credentials =
      new Credentials(database, Clock.systemUTC(), Services.get(Seals.class));
  private final People people = new People(database);
  private final Invitations invitations = Services.get(Invitations.class);
  private final Caller operator = newOperator();

  @Test
  void anInvitationSignsInOnceAndLookingAtItSpendsNothing() {
    Invitation invitation = invitations.invite(operator, "  second \u00a0approver\r\n");
    Caller invited = caller(invitation);

    assertThat(people.me(invited))
        .isEqualTo(new Person(invited.person(), "second approver", false, State.INVITED));
    assertThat(invitations.open(operator))
        .containsExactly(new OpenLink(invited.person(), invitation.expiresAt()));
    assertThat(credentials.holderOf(code(invitation))).isEmpty();
    assertThat(credentials.invitedBy(code(invitation))).contains(invited);
    assertThat(credentials.redeem(code(invitation))).contains(invited);
    assertThat(credentials.redeem(code(invitation))).isEmpty();
    assertThat(people.me(invited).state()).isEqualTo(State.ACTIVE);
    assertThat(invitations.open(operator)).isEmpty();
  }

  @Test
  void anInvitationLastsSevenDays() {
    String code = code(invitations.invite(operator, "approver"));
    Duration week = Duration.ofDays(7);

    assertThat(after(week.minusMinutes(10)).invitedBy(code)).isPresent();
    assertThat(after(week).invitedBy(code)).isEmpty();
    assertThat(after(week).redeem(code)).isEmpty();
  }

  @Test
  void aNewLinkEndsTheEarlierAndCanBeWithdrawn() {
    String first = code(invitations.invite(operator, "approver"));
    String second = code(invitations.link(operator, "APPROVER"));
    assertThat(credentials.redeem(first)).isEmpty();
    assertThat(credentials.invitedBy(second)).isPresent();

    invitations.withdraw(operator, "approver");
    assertThat(credentials.redeem(second)).isEmpty();
    assertThat(refusal(() -> invitations.withdraw(operator, "approver")).code())
        .isEqualTo("no-open-link");
  }

  @Test
  void disablingEndsEveryTokenAndLinkOfThatPersonAlone() {
    Invitation invitation = invitations.invite(operator, "leaver");
    Caller leaver = caller(invitation);
    String token = credentials.replaceToken(leaver);
    String link = credentials.signInLink(leaver).path().replaceAll(".*=", "");
    String another = credentials.replaceToken(operator);

    assertThat(invitations.disable(operator, leaver.person().toString()).disabled()).isTrue();
    assertThat(credentials.holderOf(token)).isEmpty();
    assertThat(credentials.redeem(link)).isEmpty();
    assertThat(credentials.redeem(code(invitation))).isEmpty();
    assertThat(credentials.holderOf(another)).contains(operator);
    assertThat(
            List.of(
                refusal(() -> credentials.replaceToken(leaver)),
                refusal(() -> credentials.signInLink(leaver)),
                refusal(() -> invitations.link(operator, "leaver"))))
        .extracting(Refusal::code)
        .containsOnly("person-disabled");
  }

  @Test
  void aTokenAskedForDuringTheDisablingIsRefused() {
    Caller leaver = caller(invitations.invite(operator, "leaver"));

    CompletableFuture<String> token =
        whileUncommitted(
            tx -> People.disable(tx, leaver.person()), () -> credentials.replaceToken(leaver));

    assertThatThrownBy(token::join).hasMessageContaining("is disabled");
  }

  @Test
  void twoInvitationsAtOnceCannotShareAName() {
    CompletableFuture<Invitation> second =
        whileUncommitted(tx -> People.add(tx, "twin"), () -> invitations.invite(operator, "Twin"));

    assertThatThrownBy(second::join).hasMessageContaining("already is a person");
  }

  @Test
  void onlyTheOperatorLetsPeopleInOrShutsThemOut() {
    Caller member = caller(invitations.invite(operator, "member"));

    assertThat(
            List.of(
                refusal(() -> invitations.invite(member, "friend")),
                refusal(() -> invitations.link(member, "operator")),
                refusal(() -> invitations.withdraw(member, "member")),
                refusal(() -> invitations.disable(member, "operator"))))
        .extracting(Refusal::kind)
        .containsOnly(Refusal.Kind.FORBIDDEN);
    assertThat(people.list(member)).extracting(Person::name).containsExactly("member", "operator");
  }

  @Test
  void anotherOrganisationsPeopleAreUnknown() {
    Person ours = invitations.invite(operator, "approver").person();
    Caller stranger = newOperator();

    assertThat(refusal(() -> invitations.link(stranger, ours.id().toString())).code())
        .isEqualTo("person-unknown");
    assertThat(invitations.open(stranger)).isEmpty();
    assertThat(invitations.invite(stranger, "approver").person()).isNotEqualTo(ours);
    assertThat(refusal(() -> people.get(operator, "aprover")).remedy())
        .contains("Did you mean \"approver\"?");
  }

  @Test
  void namesThatOnlyLookDifferentAreOne() {
    Person person = invitations.invite(operator, "Prüfer Außen").person();

    for (String same :
        List.of(
            "PRÜFER AUSSEN", "pru\u0308fer  außen", "Prüfer\u200b Außen", "\uff30rüfer Außen")) {
      assertThat(refusal(() -> invitations.invite(operator, same)).code()).isEqualTo("name-taken");
      assertThat(people.get(operator, same)).isEqualTo(person);
    }
  }

  @Test
  void aNameIsAnyShortLineOfTextThatCannotPassForAnother() {
    for (String name : List.of("<b>o'x</b>; --", "=1+1", "審査員", "x".repeat(80))) {
      assertThat(invitations.invite(operator, name).person().name()).isEqualTo(name);
    }
    for (String name :
        List.of(
            "",
            "\u200b",
            "\u3164",
            "..",
            "a\nb",
            "a\0",
            "a\u202eb",
            "x".repeat(81),
            "erased person 1",
            UUID.randomUUID().toString())) {
      assertThat(refusal(() -> invitations.invite(operator, name)).code()).isEqualTo("bad-name");
    }
  }

  @Test
  void erasingDisablesAndFreesTheName() {
    Invitation invitation = invitations.invite(operator, "leaver");
    database.run(operator.organisation(), tx -> People.erase(tx, invitation.person().id()));

    Person erased = people.me(caller(invitation));
    assertThat(erased.name()).startsWith("Erased person ");
    assertThat(erased.disabled()).isTrue();
    assertThat(credentials.redeem(code(invitation))).isEmpty();
    assertThat(invitations.invite(operator, "leaver").person().id()).isNotEqualTo(erased.id());
  }

  @Test
  void theFirstPersonIsNeitherDisabledNorErased() {
    Caller first = Services.get(FirstPerson.class).ensure();

    assertThat(
            List.of(
                refusal(() -> invitations.disable(first, first.person().toString())),
                refusal(() ->
                    database.run(first.organisation(), tx -> People.erase(tx, first.person())))))
        .extracting(Refusal::code)
        .containsOnly("first-person");
  }

  /** Commits the first piece of work once the second has ended or waits for it. */
  private <T> CompletableFuture<T> whileUncommitted(Consumer<Tx> first, Supplier<T> second) {
    String waiting =
        "select exists (select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid)))";
    return database.call(
        operator.organisation(),
        tx -> {
          first.accept(tx);
          CompletableFuture<T> result = CompletableFuture.supplyAsync(second);
          while (!result.isDone() && !tx.one(waiting, row -> row.getBoolean(1))) {
            Thread.onSpinWait();
          }
          return result;
        });
  }

  private static Caller newOperator() {
    Caller caller = new Caller(TestDatabase.newOrganisation(), UUID.randomUUID());
    TestDatabase.database()
        .run(
            caller.organisation(),
            tx -> Services.get(Operators.class).add(tx, caller.person(), "operator"));
    return caller;
  }

  private Credentials after(Duration time) {
    return new Credentials(
        database, Clock.offset(Clock.systemUTC(), time), Services.get(Seals.class));
  }

  private Caller caller(Invitation invitation) {
    return new Caller(operator.organisation(), invitation.person().id());
  }

  private static String code(Invitation invitation) {
    return invitation.path().replaceAll(".*=", "");
  }

  private static Refusal refusal(Runnable act) {
    Refusal refusal = catchThrowableOfType(Refusal.class, act::run);
    assertThat(refusal).as("a refusal").isNotNull();
    return refusal;
  }
}
