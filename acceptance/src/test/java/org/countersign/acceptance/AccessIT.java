package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From a refused host to an open one, as a person goes. */
@Slow
class AccessIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final AtomicInteger asked = new AtomicInteger();
  private HttpServer site;
  private String host;
  private SampleTeam team;
  private TaskView task;

  @BeforeEach
  void runIntoARefusal() throws IOException {
    site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          asked.incrementAndGet();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    site.start();
    host = "127.0.0.1:" + site.getAddress().getPort();
    installation.cli("permit", "add", host).exits(0);
    team =
        new SampleTeam(installation)
            .worker("curl -sf --noproxy '' http://%s/ && echo x > docs/note.md".formatted(host))
            .apply();
    task = team.run(BRIEF);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(asked).hasValue(0);
  }

  @AfterEach
  void stopTheSite() {
    site.stop(0);
    installation.cli("permit", "remove", host).exits(0);
    assertThat(installation.cli("permit", "list").exits(0).out()).doesNotContain(host);
  }

  @Test
  void onTheCommandLine() {
    String access =
        team.cli("access", "request", "--task", task.id(), "--reason", "The mirror.")
            .exits(0)
            .json()
            .path("id")
            .asString();
    assertThat(asked).hasValue(0);
    team.cli("access", "approve", access).exits(0);

    assertThat(team.settled(task.id()).state()).isEqualTo(TaskState.READY);
    assertThat(asked).hasValue(1);
    assertThat(
            team.cli("task", "prompt", task.id(), "--run", "1")
                .exits(0)
                .json()
                .path("arguments")
                .toString())
        .contains(host);
  }

  @Test
  void inTheConsole() {
    Visitor lead = CHROMIUM.signIn("/teams/" + team.name + "/tasks/" + task.id());
    assertThat(lead.find(".hosts")).containsText(host);
    lead.press("Request access");
    assertThat(lead.box("Hosts")).hasValue(host);
    lead.fill("Reason", "The mirror.").confirm("Send the request");
    lead.follow("Open the request").press("Approve").confirm("Approve the request");

    assertThat(team.settled(task.id()).state()).isEqualTo(TaskState.READY);
    assertThat(asked).hasValue(1);
  }
}
