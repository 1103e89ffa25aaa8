package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.AccessForm;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.CeilingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessesTest {
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private HttpServer site;
  private String host;
  private TestTeam team;
  private Caller approver;

  @BeforeEach
  void makeTeam(@TempDir Path folder) throws IOException {
    site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    site.start();
    host = "127.0.0.1:" + site.getAddress().getPort();
    team = new TestTeam(folder);
    team.worker =
        "curl -sf --noproxy '' http://%s/worker && echo $$ >> docs/note.md".formatted(host);
    team.apply();
    approver = team.join(TeamRole.APPROVER);
  }

  @AfterEach
  void stopSite() {
    site.stop(0);
  }

  private void permitTheSite() {
    get(Database.class)
        .run(
            team.first.organisation(),
            tx -> get(Permitted.class).admit(tx, team.first, List.of(host), false));
  }

  @Test
  void nobodyIsAskedForAHostThatACeilingWouldWithhold() {
    String id = team.drain(team.submit(TestTeam.BRIEF)).id();
    get(OrganisationCeilings.class)
        .set(team.first, CeilingFile.parse("network: ['*.example.org']", "ceiling.yaml"));

    refuses("above-ceiling", () -> ask(id, "files.example.net"));
    assertThat(ask(id, "files.example.org").id()).startsWith("A-");
  }

  private RequestView ask(String task, String... hosts) {
    return get(Accesses.class)
        .request(
            team.first,
            team.name,
            new AccessForm(task, List.of(hosts), null, "The build needs it.", null));
  }

  private RequestView newest() {
    return get(Requests.class)
        .list(team.first, team.name, Terms.Kind.ACCESS, false, 1)
        .requests()
        .getFirst();
  }

  @Test
  void aRefusedHostIsRequestedAndTheTaskGoesOnByItself() {
    permitTheSite();
    String id = team.submit(TestTeam.BRIEF);
    String other = team.submit(TestTeam.BRIEF);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.BLOCKED);
    RequestView access = ask(id);
    assertThat(access.summary()).isEqualTo("Let the runs of %s reach %s.".formatted(id, host));
    assertThatThrownBy(() -> team.allow(team.first, access.id())).isInstanceOf(Refusal.class);
    assertThat(asked).isEmpty();

    team.allow(approver, access.id());
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
    get(Steering.class).retry(team.first, team.name, other);
    assertThat(team.drain(other).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(asked).containsExactly("/worker");
    team.approve(approver, id);
    assertThat(team.merged(id).story())
        .anyMatch(line -> line.contains("approved access " + access.id()));
  }

  @Test
  void aBriefOpensNothingUntilAPersonApproves() {
    permitTheSite();
    String id = team.submit("Egress: " + host + "\n" + TestTeam.BRIEF);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(asked).isEmpty();

    team.allow(approver, newest().id());
    assertThat(team.drain(id).runs().get(1).notes())
        .contains("The bot coder may reach %s.".formatted(host));
    assertThat(asked).hasSize(1);
  }

  @Test
  void aTaskCanWaitForItsHostsAndLosesThemWhenTheyAreRevoked() {
    permitTheSite();
    String id =
        get(Submissions.class)
            .submit(team.first, team.name, "Egress: " + host + "\n" + TestTeam.BRIEF, "b", true)
            .id();
    team.step();
    assertThat(team.task(id).runs()).isEmpty();
    team.allow(approver, newest().id());
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);

    get(Requests.class).revoke(team.first, team.name, newest().id(), "It has enough.");
    get(Steering.class).requestChanges(team.first, team.name, id, "Again.");
    assertThat(team.drain(id).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(asked).hasSize(1);
  }

  @Test
  void anApprovalDoesNotPermitAnInternalAddress() {
    String id = team.submit("Egress: " + host + "\n" + TestTeam.BRIEF);
    team.allow(approver, newest().id());

    assertThat(team.drain(id).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(asked).isEmpty();
  }

  @Test
  void noAccessLiftsADataClass() {
    TestTeam.refuses(
        "data-class",
        () -> team.submit("Data class: secret\nEgress: files.test\n" + TestTeam.BRIEF));
    TestTeam.refuses("terms-invalid", () -> ask(team.submit(TestTeam.BRIEF)));
  }

  @Test
  void aMergeEndsTheRequestsThatStillWait(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.apply();
    String id = team.submit("Egress: files.test, none, https://bad.test/x\n" + TestTeam.BRIEF);
    assertThat(newest().summary()).endsWith("reach files.test.");
    team.drain(id);
    team.approve(team.first, id);
    team.merged(id);
    assertThat(newest().state()).isEqualTo(Request.State.DECLINED);
  }
}
