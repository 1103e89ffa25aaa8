package org.countersign.app.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TestTeam;
import org.countersign.core.chat.Turn;
import org.countersign.core.task.LogPage;

/** Gives a test's team a lead, which is a shell script unless the test says otherwise. */
public final class TestLead {
  private static final String CALL =
      """
      call() { curl -s $COUNTERSIGN_CONNECTOR_COUNTERSIGN \\
        -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "'$1'", "arguments": '"$2"'}}'; echo; }
      """;

  public static final String DRAFT =
      "call draft_brief '{\"brief\": \"Paths: docs/**\\nObjective: Write of quinces.\"}'\n";

  public final Map<String, Object> keys =
      new HashMap<>(Map.of("name", "chief", "role", "lead", "harness", "command"));
  private final TestTeam team;

  public TestLead(TestTeam team) {
    this.team = team;
    team.moreBots.add(keys);
    runs("echo Hello.");
  }

  /** The script has the function {@code call TOOL JSON}. */
  public TestLead runs(String script) {
    keys.put("command", List.of("sh", "-c", CALL + script));
    return this;
  }

  public Turn say(Caller person, String message) {
    return get(Chats.class).say(person, team.name, new Chats.ChatMessage(message));
  }

  /** Says it, and runs the turn's job, which must be the only one. */
  public Turn ask(Caller person, String message) {
    Turn turn = say(person, message);
    get(LeadJobs.class).perform(job(turn));
    return now(person, turn);
  }

  public Job job(Turn turn) {
    List<Job> jobs = team.takeJobs();
    assertThat(jobs).extracting(Job::owner).containsExactly(turn.id());
    return jobs.getFirst();
  }

  public Thread start(Turn turn) {
    Job job = job(turn);
    return Thread.ofPlatform()
        .start(() -> {
          try {
            get(LeadJobs.class).perform(job);
          } catch (JobAbandoned stopped) {
            // As the scheduler does.
            get(LeadJobs.class).perform(job);
          }
        });
  }

  public Turn now(Caller person, Turn turn) {
    return get(Chats.class).turn(person, team.name, turn.id());
  }

  public String log(Turn turn) {
    return get(Chats.class).logs(team.first, team.name, turn.id(), 0).chunks().stream()
        .map(LogPage.Chunk::text)
        .collect(Collectors.joining());
  }
}
