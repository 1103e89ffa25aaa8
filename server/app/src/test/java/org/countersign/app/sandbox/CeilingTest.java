package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.task.RunView.Kind.GATE;
import static org.countersign.core.task.RunView.Kind.WORKER;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.CeilingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CeilingTest {
  private final OrganisationCeilings ceilings = get(OrganisationCeilings.class);

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  private void organisation(String ceiling) {
    ceilings.set(team.first, CeilingFile.parse(ceiling, "ceiling.yaml"));
  }

  private Confinement sandbox(String id, RunView.Kind kind) {
    return team.task(id).runs().stream()
        .filter(run -> run.kind() == kind)
        .findFirst()
        .orElseThrow()
        .sandbox();
  }

  @Test
  void onlyItsAdminSetsTheOrganisationsAndEachLedgerSaysSo() {
    team.apply();
    Caller admin = team.join(TeamRole.ADMIN);

    assertThatThrownBy(() -> ceilings.set(admin, Ceiling.NONE))
        .hasMessageContaining("admin of the organisation");
    refuses(
        "bad-host-pattern",
        () -> ceilings.set(team.first, Ceiling.reaching(List.of("https://a.org"), List.of())));
    refuses(
        "bad-value",
        () -> ceilings.set(team.first, new Ceiling(null, null, null, null, null, null, null, -1L)));
    organisation("{network: [], storage: 1536KiB, read: ['**/*.md'], web_search: false}");

    Ceiling stored = ceilings.get(admin);
    assertThat(CeilingFile.parse(String.join("\n", CeilingFile.lines(stored)), "again.yaml"))
        .isEqualTo(stored);
    assertThat(stored.storage()).isEqualTo(1536 * 1024);
    assertThat(ceilings.get(Services.newPerson(TestDatabase.newOrganisation(), true)))
        .isEqualTo(Ceiling.NONE);
    assertThat(
            team.asOwner(
                "update ledger_entry set chain = chain where organisation_id = ? and chain = 'organisation'",
                team.first.organisation()))
        .isOne();
  }

  @Test
  void aTeamFileOrBriefAboveACeilingIsRefused() {
    organisation("{network: ['*.example.org'], write: [docs/]}");
    team.workerKeys.put("network", List.of("example.com"));
    refuses("above-ceiling", team::apply);

    team.workerKeys.clear();
    team.teamKeys.put("ceiling", Map.of("network", List.of("a.example.org")));
    team.apply();

    refuses(
        "above-ceiling",
        () -> team.submit(TestTeam.BRIEF + "\nSandbox ceiling: network: b.example.org"));
    refuses(
        "above-ceiling", () -> team.submit(TestTeam.BRIEF + "\nSandbox ceiling: write: src/**"));
    refuses(
        "unknown-service", () -> team.submit(TestTeam.BRIEF + "\nSandbox ceiling: services: db"));
  }

  @Test
  void aCeilingThatWasLoweredAfterSubmissionHoldsAtLaunch() throws IOException {
    try (ServerSocket mirror = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String host = "127.0.0.1:" + mirror.getLocalPort();
      team.workerKeys.put("network", List.of(host, "a.example.org"));
      team.repository.put("network", List.of(host));
      team.worker =
          "curl -s -m 2 --noproxy '' http://%s/; cat private.txt; echo x > docs/note.md"
              .formatted(host);
      team.repository.put("gate", "grep plum private.txt");
      team.apply();
      String id = team.submit(TestTeam.BRIEF);

      team.teamKeys.put("ceiling", Map.of("deny_read", List.of("private.txt")));
      assertThat(team.apply().widens()).isEmpty();
      organisation("network: [a.example.org]");

      assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
      assertThat(team.log(id, WORKER))
          .contains(host + " is withheld by the organisation's ceiling")
          .doesNotContain("plum");
      assertThat(team.task(id).runs().getFirst().hosts())
          .extracting(RunView.Host::allowed)
          .containsExactly(false);
      assertThat(sandbox(id, WORKER).network()).containsExactly("a.example.org");
      assertThat(sandbox(id, GATE).network()).isEmpty();
      assertThat(get(TeamSandboxes.class).get(team.first, team.name).bots().getFirst().sandbox())
          .isEqualTo(sandbox(id, WORKER));
    }
  }

  @Test
  void aTasksCeilingNarrowsItsBotsAndNotItsGate() {
    team.teamKeys.put("network", List.of("a.example.org"));
    team.apply();

    String id = team.ready(TestTeam.BRIEF + "\nSandbox ceiling:\n- network: none\n- read: docs/");

    assertThat(sandbox(id, WORKER).summary())
        .isEqualTo("profile: confined; reads: docs/**; denied: **/.env, secrets/**; hosts: none");
    assertThat(sandbox(id, GATE).summary())
        .isEqualTo("profile: confined; reads: all; hosts: a.example.org");
  }
}
