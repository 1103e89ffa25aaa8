package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.junit.jupiter.api.Test;

class CredentialsTest {
  private final Credentials credentials =
      new Credentials(TestDatabase.database(), Clock.systemUTC(), Services.get(Seals.class));
  private final UUID organisation = TestDatabase.newOrganisation();
  private final Caller caller =
      new Caller(
          organisation,
          TestDatabase.database().call(organisation, tx -> People.add(tx, "lead")).id());

  private String newCode() {
    return credentials.signInLink(caller).path().replace("/sign-in?code=", "");
  }

  @Test
  void aLinkWorksOnceAndIsNoToken() {
    String code = newCode();
    assertThat(credentials.holderOf(code)).isEmpty();
    assertThat(credentials.redeem(code)).contains(caller);
    assertThat(credentials.redeem(code)).isEmpty();
  }

  @Test
  void aLinkExpires() {
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(61));
    assertThat(
            new Credentials(TestDatabase.database(), later, Services.get(Seals.class))
                .redeem(newCode()))
        .isEmpty();
  }

  @Test
  void aNewTokenEndsTheOldOne() {
    String old = credentials.replaceToken(caller);
    assertThat(credentials.holderOf(old)).contains(caller);
    assertThat(credentials.redeem(old)).isEmpty();
    assertThat(credentials.holderOf(credentials.replaceToken(caller))).contains(caller);
    assertThat(credentials.holderOf(old)).isEmpty();
  }

  @Test
  void theTokenInTheHomeOutlivesOneThatIsMadeAndRevoked() {
    String inHome = credentials.replaceHomeToken(caller);
    assertThat(credentials.revokeToken(caller)).isFalse();
    String made = credentials.replaceToken(caller);

    assertThat(credentials.revokeToken(caller)).isTrue();
    assertThat(credentials.holderOf(made)).isEmpty();
    assertThat(credentials.holderOf(inHome)).contains(caller);
  }
}
