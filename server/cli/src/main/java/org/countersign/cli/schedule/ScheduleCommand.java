package org.countersign.cli.schedule;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code schedule}. */
@Command(
    name = "schedule",
    description = "Set reminders and recurring briefs.",
    subcommands = {
      ScheduleCommand.Add.class,
      ScheduleCommand.ListSchedules.class,
      ScheduleCommand.Pause.class,
      ScheduleCommand.Resume.class,
      ScheduleCommand.Remove.class,
      ScheduleCommand.Dismiss.class,
      NextCommand.class
    })
public final class ScheduleCommand {
  /** A command about one team's schedules. */
  abstract static class OfSchedules implements Callable<Integer> {
    final Invocation invocation;
    @Mixin private final TeamOption team = new TeamOption();

    OfSchedules(Invocation invocation) {
      this.invocation = invocation;
    }

    final String path(ApiClient api) {
      return ApiClient.path("/teams/%s/schedules", team.resolve(api));
    }

    final int post(String below, Object body) {
      ApiClient api = ApiClient.of(invocation);
      ScheduleView schedule = api.post(path(api) + below, body, ScheduleView.class);
      Output output = invocation.output();
      output.result(
          schedule,
          () -> {
            output.line("%s is %s.".formatted(schedule.id(), schedule.state().word()));
            output.section(
                "Next, in " + schedule.zone(),
                schedule.next().stream()
                    .map(time -> NextCommand.local(time, schedule.zone()))
                    .toList());
          });
      return 0;
    }
  }

  @Command(
      name = "add",
      description = "Add a reminder for yourself, or a brief to submit in your name.")
  static final class Add extends OfSchedules {
    @Parameters(
        paramLabel = "WHEN",
        description = "In quotes: a cron expression, or one date and time.")
    private String when = "";

    @Option(names = "--zone", paramLabel = "ZONE", description = "Required. Such as Europe/Zurich.")
    private String zone = "";

    @Option(names = "--remind", paramLabel = "TEXT", description = "What your inbox is to say.")
    private @Nullable String reminder;

    @Option(
        names = "--brief",
        paramLabel = "FILE",
        description = "The brief's file, or - for standard input.")
    private @Nullable String file;

    @Option(
        names = "--false-alarm",
        paramLabel = "REASON",
        description = "As an approver, exempt what the scanner has refused in this text.")
    private @Nullable String falseAlarm;

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String brief =
          file == null
              ? null
              : Briefs.parse(
                      new UserFiles(invocation).text(file, Briefs.MAX_BYTES),
                      UserFiles.label(file),
                      ClassRules.ANY_TEAM)
                  .text();
      return post("", new NewSchedule(when, zone, reminder, brief, falseAlarm));
    }
  }

  @Command(name = "list", description = "List the team's schedules with their next times.")
  static final class ListSchedules extends OfSchedules {
    ListSchedules(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      ScheduleView.ScheduleList list = api.get(path(api), ScheduleView.ScheduleList.class);
      Output output = invocation.output();
      output.result(
          list,
          () ->
              output.table(
                  List.of("ID", "KIND", "STATE", "WHEN", "ZONE", "NEXT", "LAST", "WHAT"),
                  list.schedules().stream().map(ListSchedules::row).toList(),
                  "The team has no schedule."));
      return 0;
    }

    private static List<String> row(ScheduleView each) {
      ScheduleView.Firing last = each.last();
      return List.of(
          each.id(),
          each.kind().word(),
          each.state().word(),
          each.when(),
          each.zone(),
          each.next().isEmpty() ? "" : NextCommand.local(each.next().getFirst(), each.zone()),
          last == null
              ? ""
              : last.problem() != null
                  ? "skipped: " + Printable.clip(last.problem(), 60)
                  : Objects.requireNonNullElse(
                      last.task(), NextCommand.local(last.due(), each.zone())),
          Printable.clip(each.title(), 60));
    }
  }

  /** A command that is a route below one schedule. */
  abstract static class OfOne extends OfSchedules {
    private final String act;

    @Parameters(paramLabel = "ID", description = "Such as S-1.")
    private String id = "";

    OfOne(Invocation invocation, String act) {
      super(invocation);
      this.act = act;
    }

    @Override
    public final Integer call() {
      return post(ApiClient.path("/%s/%s", id.strip(), act), Map.of());
    }
  }

  @Command(name = "pause", description = "Let its times pass until it is resumed.")
  static final class Pause extends OfOne {
    Pause(Invocation invocation) {
      super(invocation, "pause");
    }
  }

  @Command(name = "resume", description = "Go on with its next time, or confirm a proposed one.")
  static final class Resume extends OfOne {
    Resume(Invocation invocation) {
      super(invocation, "resume");
    }
  }

  @Command(name = "remove", description = "End it for good.")
  static final class Remove extends OfOne {
    Remove(Invocation invocation) {
      super(invocation, "remove");
    }
  }

  @Command(name = "dismiss", description = "Take its last time out of the inbox.")
  static final class Dismiss extends OfOne {
    Dismiss(Invocation invocation) {
      super(invocation, "dismiss");
    }
  }
}
