package org.countersign.cli.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List the team's tasks, newest first.")
final class ListCommand implements Callable<Integer> {
  private static final int PAGE_SIZE = 100;

  private final Invocation invocation;

  @Option(names = "--state", paramLabel = "STATE", description = "Only those in this state.")
  private @Nullable String state;

  @Option(
      names = "--search",
      paramLabel = "WORDS",
      description = "Only those whose brief has all these words.")
  private String search = "";

  @Option(
      names = "--repository",
      paramLabel = "NAME",
      description = "Only those in this repository.")
  private String repository = "";

  @Option(names = "--mine", description = "Only those that you submitted.")
  private boolean mine;

  @Mixin private final TeamOption team = new TeamOption();

  ListCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String filter =
        state == null ? "" : "&state=" + Choice.of(TaskState.class, state, "a state").word();
    if (!search.isEmpty() || !repository.isEmpty() || mine) {
      filter +=
          "&search=%s&repository=%s&mine=%s"
              .formatted(
                  URLEncoder.encode(search, UTF_8), URLEncoder.encode(repository, UTF_8), mine);
    }
    boolean filtered = !filter.isEmpty();
    ApiClient api = ApiClient.of(invocation);
    String first =
        ApiClient.path("/teams/%s/tasks?limit=%s", team.resolve(api), PAGE_SIZE) + filter;
    TaskPage page = api.get(first, TaskPage.class);
    List<TaskView> tasks = new ArrayList<>(page.tasks());
    while (page.next() != null) {
      page = api.get(first + ApiClient.path("&after=%s", page.next()), TaskPage.class);
      tasks.addAll(page.tasks());
    }
    invocation.output().result(Map.of("tasks", tasks), () -> print(tasks, filtered));
    return 0;
  }

  private void print(List<TaskView> tasks, boolean filtered) {
    if (tasks.isEmpty()) {
      invocation
          .output()
          .line(
              filtered
                  ? "No task matches."
                  : "No tasks. `countersign brief new` prints a brief to fill in.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ID", "STATE", "HEAD", "OBJECTIVE"));
    for (TaskView task : tasks) {
      String head = task.head() == null ? "-" : task.head().shortId();
      rows.add(List.of(task.id(), task.state().word(), head, TaskReport.title(task)));
    }
    invocation.output().table(rows);
  }
}
