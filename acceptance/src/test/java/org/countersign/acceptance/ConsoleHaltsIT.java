package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.Visitor.MARKUP;

import com.microsoft.playwright.Locator;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Raising and retracting halts in Chromium. */
@Slow
class ConsoleHaltsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared());
  private final String board = "/teams/" + team.name;

  @Test
  void aHaltStopsARunningTaskWhichIsResumedOnceNoHaltCoversIt() {
    team.worker("sleep 600").apply();
    Visitor person = CHROMIUM.signIn(board + "/tasks/" + team.submit(SampleTeam.BRIEF));
    Locator state = person.find(".standing .badge");
    Locator banner = person.find(".halt-banner");
    assertThat(state).hasText("Running");

    person.press("Halt").press("Halt now");
    assertThat(person.dialog()).containsText("The reason is empty.");
    person.fill("Reason", "Odd " + MARKUP).confirm("Halt now");
    assertThat(state).hasText("Halted");
    assertThat(banner).containsText("The task T-1 is halted.");
    person
        .follow("Settings")
        .follow("Bots")
        .press("Halt: coder")
        .fill("Reason", "It sleeps.")
        .confirm("Halt now");
    assertThat(banner).containsText("The bot coder is halted.");
    person.seesAsText(banner, "Odd ");

    person.follow("See all 2 halts");
    person.seesAsText(person.panel("Open"), "Odd ");
    person
        .press("Retract " + openHalt("task"))
        .fill("Reason", "Harmless " + MARKUP)
        .confirm("Retract the halt");
    person.seesAsText(person.panel("Retracted"), "Harmless ");
    assertThat(team.show("T-1").state()).isEqualTo(TaskState.HALTED);
    person.press("Retract " + openHalt("bot")).fill("Reason", "It is awake.");
    person.tick("Resume the team's tasks that it stopped", false).confirm("Retract the halt");
    assertThat(banner).isHidden();
    person.follow("The task T-1").press("Resume");
    assertThat(state).hasText("Running");

    team.cli("halt", "raise", "--reason", "From elsewhere.").exits(0);
    assertThat(banner).containsText("The whole team " + team.name + " is halted.");
    person.follow("See the halt").press("Retract " + openHalt("team"));
    person.fill("Reason", "It is over.").confirm("Retract the halt");
    assertThat(team.show("T-1").state().isMoving()).isTrue();
    team.cli("task", "cancel", "T-1").exits(0);
  }

  @Test
  void aHaltAfterTheAuthorisationSaysThatItCameTooLate() {
    // A plain file server takes no push, so that the merge stays authorised and unsettled.
    team.remoteGit("update-server-info");
    HttpServer files =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            team.folder(),
            SimpleFileServer.OutputLevel.NONE);
    files.start();
    try {
      team.repository.put(
          "url", "http://127.0.0.1:" + files.getAddress().getPort() + "/remote.git");
      String task = team.apply().submit(SampleTeam.BRIEF);
      Visitor person = CHROMIUM.signIn(board);
      assertThat(team.approve(team.settled(task)).reason()).contains("The merge is authorised");

      person
          .press("Halt")
          .choose("What to halt", "The repository app")
          .fill("Reason", "Wait.")
          .confirm("Halt now");
      assertThat(person.dialog()).containsText("It came too late for T-1");
      person.confirm("Done").follow("See the halt");
      assertThat(person.panel("Open")).containsText("It came too late for T-1");
    } finally {
      files.stop(0);
    }
  }

  private String openHalt(String scope) {
    return team.cli("halt", "list")
        .exits(0)
        .json()
        .path("halts")
        .valueStream()
        .filter(halt -> halt.path("scope").asString().equals(scope))
        .findFirst()
        .orElseThrow()
        .path("id")
        .asString();
  }
}
