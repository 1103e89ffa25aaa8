package org.countersign.cli.task;

import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.client.TaskWatch;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Briefs;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about the one task that its first argument names. */
abstract class OneTaskCommand implements Callable<Integer> {
  final Invocation invocation;
  final Output output;

  @Parameters(index = "0", paramLabel = "ID", description = "The task, such as T-7.")
  private String id = "";

  @Mixin private final TeamOption team = new TeamOption();

  OneTaskCommand(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
  }

  RemoteTask task() {
    ApiClient api = ApiClient.of(invocation);
    return new RemoteTask(api, team.resolve(api), id);
  }

  /** Does the act and reports the task. One that waits succeeds only at the wanted state. */
  int act(TaskAction action, Map<String, String> body, boolean wait, TaskState wanted) {
    return act(action.word(), body, wait, wanted);
  }

  int act(String action, Map<String, String> body, boolean wait, TaskState wanted) {
    RemoteTask task = task();
    if (!wait) {
      TaskReport.print(invocation, task.act(action, body));
      return 0;
    }
    TaskWatch watch = new TaskWatch(task, invocation);
    watch.skipHistory();
    task.act(action, body);
    TaskView ending = watch.toEnding();
    TaskReport.print(invocation, ending);
    return ending.state() == wanted || ending.state() == TaskState.MERGED ? 0 : 1;
  }

  /** The text of a message, read from standard input if it is {@code -}. */
  String message(String given) {
    String text = given.equals("-") ? new UserFiles(invocation).text("-", Briefs.MAX_BYTES) : given;
    if (text.isBlank()) {
      throw Refusal.badInput("usage", "The message is empty.", "Give its text with --message.");
    }
    return text;
  }
}
