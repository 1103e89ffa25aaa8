package org.countersign.cli.task;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.client.TaskWatch;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.file.SentFiles;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.file.FileNames;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "submit", description = "Hand a brief to the team's bots.")
final class SubmitCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "BRIEF", description = "The brief's file, or - for standard input.")
  private String file = "";

  @Option(
      names = "--await-access",
      description = "Start only once the hosts under Egress are approved.")
  private boolean awaitAccess;

  @Option(
      names = "--attach",
      paramLabel = "FILE",
      description = "A file for the bots to read, frozen with the brief. Repeat it for more.")
  private List<String> attached = new ArrayList<>();

  @Mixin private final TeamOption team = new TeamOption();
  @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();
  @Mixin private final WaitOption waiting = new WaitOption();

  SubmitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String text = new UserFiles(invocation).text(file, Briefs.MAX_BYTES);
    Briefs.parse(text, UserFiles.label(file), ClassRules.ANY_TEAM);
    ApiClient api = ApiClient.of(invocation);
    Map<String, Object> submission =
        new HashMap<>(falseAlarm.with(Map.of("brief", text, "file", UserFiles.label(file))));
    if (awaitAccess) {
      submission.put("await_access", true);
    }
    String name = team.resolve(api);
    TaskView task =
        new SentFiles(invocation, api, name)
            .use(
                attached,
                FileNames::plain,
                files -> {
                  if (!files.isEmpty()) {
                    submission.put("attachments", files);
                  }
                  return RemoteTask.submit(api, name, submission);
                });
    if (!waiting.wanted) {
      TaskReport.print(invocation, task);
      return 0;
    }
    Output output = invocation.output();
    output.progress("Submitted %s. It goes on even if you stop waiting.".formatted(task.id()));
    TaskView ending =
        new TaskWatch(new RemoteTask(api, task.team(), task.id()), invocation).toEnding();
    TaskReport.print(invocation, ending);
    return ending.state() == TaskState.READY ? 0 : 1;
  }
}
