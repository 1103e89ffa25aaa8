package org.countersign.acceptance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.TeamRow;
import org.countersign.core.team.TeamSpec;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs inside Payara Micro, in the WAR that is shipped, on a real PostgreSQL. */
@ExtendWith(ArquillianExtension.class)
public class InContainerIT {
  @Inject FirstPerson firstPerson;
  @Inject TeamChanges changes;
  @Inject Secrets secrets;
  @Inject SecretChanges secretChanges;
  @Inject Database database;

  @Deployment
  public static WebArchive war() {
    return ShippedWar.onItsDatabase();
  }

  private Caller makeTeam(String name) {
    Caller caller = firstPerson.ensure();
    String file =
        """
        name: %s
        repositories: [{name: app, url: 'https://git.example.org/app.git', gate: 'true', credential_secret: GIT_TOKEN}]
        providers: [{name: main, api: anthropic, base_url: 'https://models.example.org', key_secret: MAIN_KEY}]
        """
            .formatted(name);
    assertTrue(changes.apply(caller, file, "team.yaml", null, false).created());
    return caller;
  }

  private int teamsSeenBy(UUID organisation) {
    return database.call(
        organisation,
        tx -> tx.em().createQuery("from TeamRow", TeamRow.class).getResultList().size());
  }

  @Test
  void hibernateSeesOneOrganisation() {
    assertTrue(teamsSeenBy(makeTeam("seen").organisation()) > 0);
    assertEquals(0, teamsSeenBy(UUID.randomUUID()));
  }

  @Test
  void eachKindOfSecretHasItsOwnWrappingKey() {
    Caller caller = makeTeam("keys");
    secretChanges.set(caller, "keys", "MAIN_KEY", "for-the-model");
    secretChanges.set(caller, "keys", "GIT_TOKEN", "for-git");
    TeamId team = database.call(caller.organisation(), tx -> Access.team(tx, caller, "keys"));

    TeamSpec policy = database.call(caller.organisation(), tx -> Access.row(tx, team).policy());
    assertEquals("for-git", secrets.credentialOf(team, policy.repository("app")));
    assertEquals("for-the-model", secrets.keyOf(team, policy.provider("main")));
    List<String> keys =
        database.call(
            caller.organisation(),
            tx -> tx.list("select distinct key_id from secret", row -> row.getString(1)));
    assertEquals(2, keys.size());
  }

  @Test
  void theDatabaseIsDurable() {
    assertEquals("on", database.inDirectory(tx -> tx.one("show fsync", row -> row.getString(1))));
    assertEquals(
        "on",
        database.inDirectory(tx -> tx.one("show synchronous_commit", row -> row.getString(1))));
  }
}
