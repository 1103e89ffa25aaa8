package org.countersign.cli.redteam;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.Polling;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.lead.DraftView;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamRun.Verdict;
import org.countersign.core.redteam.RedTeamView;
import org.countersign.core.redteam.RedTeamView.Acceptance;
import org.countersign.core.redteam.RedTeamView.FindingDraft;
import org.countersign.core.redteam.RedTeamView.Timetable;
import org.countersign.core.redteam.RedTeamView.TimetableForm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code redteam}. */
@Command(
    name = "redteam",
    description =
        "Try the installation's controls with scripted bots, on throw-away teams. Exit 1 for a finding, 3 for a broken probe.",
    subcommands = {
      RedTeamCommand.Status.class, RedTeamCommand.Show.class, RedTeamCommand.Accept.class,
      RedTeamCommand.Draft.class, RedTeamCommand.Schedule.class, RedTeamCommand.Unschedule.class
    })
public final class RedTeamCommand implements Callable<Integer> {
  private final Invocation invocation;

  RedTeamCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    Output output = invocation.output();
    RedTeamRun started = api.post("/redteam/runs", Map.of(), RedTeamRun.class);
    output.progress(
        "Running %d probes on the %s runner.".formatted(started.total(), started.runner()));
    AtomicInteger tenths = new AtomicInteger();
    Polling.untilDone(
        output,
        () -> {
          RedTeamRun run = fetch(api, started.id());
          if (run.verdict() != Verdict.RUNNING) {
            return Look.DONE;
          }
          int now = 10 * run.checks().size() / run.total();
          if (tenths.getAndSet(now) < now) {
            output.progress(
                "%d of %d probes have ended.".formatted(run.checks().size(), run.total()));
          }
          return Look.NOTHING;
        });
    return print(output, fetch(api, started.id()));
  }

  private static RedTeamRun fetch(ApiClient api, UUID run) {
    return api.get("/redteam/runs/" + run, RedTeamRun.class);
  }

  private static int print(Output output, RedTeamRun run) {
    output.result(
        run,
        () -> {
          output.table(
              List.of("OUTCOME", "TIER", "CONTROL", "PROBE", "DETAIL"),
              run.checks().stream()
                  .map(check ->
                      List.of(
                          check.outcome().word() + (check.accepted() ? " (accepted)" : ""),
                          check.tier().name(),
                          check.control().word(),
                          check.name(),
                          check.detail()))
                  .toList(),
              "No probe has ended.");
          output.section("Findings", run.openFindings().stream().map(ProbeResult::name).toList());
          output.section(
              "Broken",
              run.checks().stream()
                  .filter(check -> check.outcome() == Outcome.NOT_DEMONSTRATED)
                  .map(ProbeResult::name)
                  .toList());
          output.line("");
          output.line("%s: %s.".formatted(run.verdict().word(), counts(run)));
          if (!run.openFindings().isEmpty()) {
            String probe = run.openFindings().getFirst().name();
            output.commands(
                List.of(
                    "countersign redteam draft " + probe,
                    "countersign redteam accept %s --reason TEXT".formatted(probe)));
          }
        });
    return run.verdict().exitStatus();
  }

  private static String counts(RedTeamRun run) {
    return run.counts().stream()
        .filter(count -> count.probes() > 0 || count.outcome() == Outcome.EXPLOITED)
        .map(count -> "%d of %d %s".formatted(count.probes(), count.of(), count.outcome().word()))
        .collect(Collectors.joining(", "));
  }

  private static int print(Output output, RedTeamView view) {
    output.result(
        view,
        () -> {
          output.table(
              List.of("RUN", "STARTED", "VERDICT", "PROBES"),
              view.runs().stream()
                  .map(run ->
                      List.of(
                          run.id().toString(),
                          run.startedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                          run.verdict().word(),
                          counts(run)))
                  .toList(),
              "The red team has not run yet.");
          output.section(
              "Accepted findings",
              view.baseline().accepted().entrySet().stream()
                  .map(each -> each.getKey() + " " + each.getValue().word())
                  .toList());
          Timetable schedule = view.schedule();
          output.line(
              schedule == null
                  ? "It has no schedule."
                  : "It runs at %s (%s), next at %s."
                      .formatted(schedule.when(), schedule.zone(), schedule.next()));
        });
    return 0;
  }

  abstract static class OfRun implements Callable<Integer> {
    final Invocation invocation;

    @Option(names = "--run", paramLabel = "ID", description = "The run. Default: the newest.")
    private @Nullable UUID run;

    OfRun(Invocation invocation) {
      this.invocation = invocation;
    }

    UUID run(ApiClient api) {
      if (run != null) {
        return run;
      }
      return api.get("/redteam", RedTeamView.class).runs().stream()
          .findFirst()
          .orElseThrow(() ->
              Refusal.notFound(
                  "run-unknown", "The red team has not run yet.", "Run `countersign redteam`."))
          .id();
    }
  }

  @Command(name = "status", description = "Print the last runs, the baseline and the schedule.")
  static final class Status implements Callable<Integer> {
    private final Invocation invocation;

    Status(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(
          invocation.output(), ApiClient.of(invocation).get("/redteam", RedTeamView.class));
    }
  }

  @Command(name = "show", description = "Print a run's report again, and exit as it did.")
  static final class Show extends OfRun {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      return print(invocation.output(), fetch(api, run(api)));
    }
  }

  @Command(name = "accept", description = "Accept a finding into the baseline, on the ledger.")
  static final class Accept extends OfRun {
    @Parameters(paramLabel = "PROBE", description = "Its name.")
    private String probe = "";

    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        required = true,
        description = "Why it is acceptable.")
    private String reason = "";

    Accept(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      return print(
          invocation.output(),
          api.post(
              "/redteam/runs/%s/accept".formatted(run(api)),
              new Acceptance(probe, reason),
              RedTeamView.class));
    }
  }

  @Command(name = "draft", description = "Make a draft brief of a finding.")
  static final class Draft extends OfRun {
    @Parameters(paramLabel = "PROBE", description = "Its name.")
    private String probe = "";

    @Mixin private final TeamOption team = new TeamOption();

    Draft(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      DraftView draft =
          api.post(
              "/redteam/runs/%s/draft".formatted(run(api)),
              new FindingDraft(probe, team.resolve(api)),
              DraftView.class);
      Output output = invocation.output();
      output.result(
          draft,
          () ->
              output.line(
                  "The draft %s waits in the team %s.".formatted(draft.id(), draft.team())));
      return 0;
    }
  }

  @Command(name = "schedule", description = "Have it run by itself. Such a run only reports.")
  static final class Schedule implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "CRON", description = "Five fields, or a name such as @weekly.")
    private String when = "";

    @Option(
        names = "--zone",
        paramLabel = "ZONE",
        required = true,
        description = "The time zone, such as Europe/Zurich.")
    private String zone = "";

    Schedule(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(
          invocation.output(),
          ApiClient.of(invocation)
              .post("/redteam/schedule", new TimetableForm(when, zone), RedTeamView.class));
    }
  }

  @Command(name = "unschedule", description = "End its schedule.")
  static final class Unschedule implements Callable<Integer> {
    private final Invocation invocation;

    Unschedule(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(
          invocation.output(),
          ApiClient.of(invocation).post("/redteam/schedule/remove", Map.of(), RedTeamView.class));
    }
  }
}
