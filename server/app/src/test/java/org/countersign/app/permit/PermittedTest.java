package org.countersign.app.permit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.Roles;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.egress.Permits;
import org.countersign.core.team.Applied;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermittedTest {
  private static final String FILE =
      """
      name: tenant
      network: [%s]
      repositories:
        - {name: app, url: "%s", gate: "true", toolchain: [%s], network: [%s], services: [one]}
      services:
        - {name: one, host: %s, port: 5432}
        - {name: two, host: %s, port: 5432}
      providers:
        - {name: main, api: openai, base_url: "%s"}
      bots:
        - {name: coder, role: worker, harness: command, command: ["true"], toolchain: [%s], network: [%s],
           sandbox: {services: [two]}}
      """;
  private static final List<String> PUBLIC =
      List.of("", "https://git.test/r", "", "", "db.test", "db.test", "https://api.test", "", "");

  private final Caller operator = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final Caller admin = admin();
  private final PermitChanges permits = get(PermitChanges.class);

  @ParameterizedTest
  @CsvSource({
    "0, 10.0.0.5:81, 10.0.0.5:81",
    "1, /srv/x/../app.git, /srv/app.git",
    "1, file:///srv/app.git, /srv/app.git",
    "1, git@10.0.0.5:r.git, 10.0.0.5:22",
    "1, http://0xa.5/r, 10.0.0.5:80",
    "2, /opt/jdk, /opt/jdk",
    "3, localhost:8081, localhost:8081",
    "4, 10.0.0.5, 10.0.0.5:5432",
    "5, 10.0.0.5, 10.0.0.5:5432",
    "6, http://[fd00::1]:8000/v1, [fd00::1]:8000",
    "7, /opt/node, /opt/node",
    "8, 192.168.0.1:443, 192.168.0.1:443"
  })
  void anAdminsFileNeedsAPermitWhereverItLeadsInside(int place, String value, String permit) {
    List<String> values = new ArrayList<>(PUBLIC);
    values.set(place, value);
    String file = FILE.formatted(values.toArray());

    refuses("not-permitted", () -> apply(admin, file, false));
    permits.add(operator, null, permit);

    assertThat(apply(admin, file, false).created()).isTrue();
    assertThat(permits.list(admin, null).entries()).containsExactly(permit);
  }

  @Test
  void theOperatorPermitsByApplyingAndOnlyInThatOrganisation() {
    String file = FILE.formatted(PUBLIC.toArray()).replace("db.test", "10.0.0.5");
    apply(operator, file, true);
    assertThat(permits.list(operator, null)).isEqualTo(Permits.NONE);

    apply(operator, file, false);

    assertThat(apply(admin, file.replace("tenant", "second"), false).created()).isTrue();
    Organisations.Organisation other =
        get(Organisations.class).create(operator, "o" + UUID.randomUUID(), null).organisation();
    assertThat(get(Permitted.class).of(other.id())).isEqualTo(Permits.NONE);
    permits.add(operator, other.name(), "/opt/jdk");
    assertThat(get(Permitted.class).of(other.id()).entries()).containsExactly("/opt/jdk");
    assertThat(permits.list(operator, null).folders()).isEmpty();
    refuses("role-missing", () -> permits.list(admin, other.name()));
  }

  @Test
  void theOperatorsEditPermitsOnlyWhatItAdds() {
    String file = FILE.formatted(PUBLIC.toArray());
    apply(admin, file, false);
    get(Rosters.class).set(admin, "tenant", operator.person().toString(), Set.of(TeamRole.ADMIN));

    apply(operator, file.replaceFirst("network: \\[]", "network: ['10.0.0.5:81']"), false);

    assertThat(permits.list(operator, null).entries()).containsExactly("10.0.0.5:81");
  }

  @Test
  void nobodyElsePermitsAndNeitherDoesARow() {
    Caller member = Services.newPerson(operator.organisation(), false);
    refuses("role-missing", () -> permits.add(admin, null, "/opt/jdk"));
    refuses("role-missing", () -> permits.list(member, null));
    refuses("role-missing", () -> apply(member, FILE.formatted(PUBLIC.toArray()), false));
    permits.add(operator, null, "/opt/jdk");
    refuses("role-missing", () -> permits.remove(admin, null, "/opt/jdk"));

    assertThat(TestDatabase.asOwner(operator.organisation(), "update permit set entry = '/srv'"))
        .isOne();

    assertThat(permits.list(operator, null)).isEqualTo(Permits.NONE);
  }

  @Test
  void aPermitThatIsRemovedNoLongerServes(@TempDir Path folder) {
    try (StandInModel site = StandInModel.start("key", _ -> Reply.text("ok"))) {
      String host = site.url().getAuthority();
      TestTeam team = new TestTeam(folder, "core", operator);
      team.worker = "curl -s --noproxy '' -x $HTTP_PROXY %s; %s".formatted(site.url(), team.worker);
      team.workerKeys.put("network", List.of(host));
      team.repository.put("toolchain", List.of("/usr/share"));
      team.apply();
      permits.remove(operator, null, host);
      permits.remove(operator, null, "/usr/share");

      String id = team.submit(TestTeam.BRIEF);
      assertThat(team.drain(id).reason()).contains("not permitted", "/usr/share");
      permits.add(operator, null, "/usr/share");
      get(Steering.class).retry(operator, team.name, id);
      assertThat(team.drain(id).runs().getFirst().hosts())
          .singleElement()
          .satisfies(
              asked -> assertThat(asked.reason()).contains("the operator has not permitted"));

      permits.remove(operator, null, team.repository.get("url").toString());
      refuses("not-permitted", () -> team.submit(TestTeam.BRIEF));
      assertThat(get(Audits.class).of(operator, team.name).findings()).isEmpty();
      assertThat(
              team.asOwner(
                  "update ledger_entry set leaf = leaf where position('permit-removed' in entry) > 0"))
          .isEqualTo(3);
    }
  }

  private static Applied apply(Caller by, String file, boolean dryRun) {
    return get(TeamChanges.class).apply(by, file, "team.yaml", null, dryRun);
  }

  private Caller admin() {
    Caller person = Services.newPerson(operator.organisation(), false);
    get(Roles.class).set(operator, person.person().toString(), Set.of(OrganisationRole.ADMIN));
    return person;
  }
}
