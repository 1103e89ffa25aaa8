package org.countersign.cli.authority;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.request.HaltView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code halt}. */
@Command(
    name = "halt",
    description = "Stop a task, bot, repository, team or the organisation.",
    subcommands = {HaltCommand.Raise.class, HaltCommand.Retract.class, HaltCommand.ListHalts.class})
public final class HaltCommand {
  record NewHalt(Halt.Scope scope, @Nullable String target, String reason) {}

  record HaltList(List<HaltView> halts) {}

  @Command(
      name = "raise",
      description = "Halt the team, or what an option names. Nothing passes a halt.")
  static final class Raise extends OfTeam {
    @Option(names = "--task", paramLabel = "ID", description = "Only this task.")
    private @Nullable String task;

    @Option(
        names = "--bot",
        paramLabel = "NAME",
        description = "This bot, and each task that it has worked on.")
    private @Nullable String bot;

    @Option(
        names = "--repository",
        paramLabel = "NAME",
        description = "All work in this repository.")
    private @Nullable String repository;

    @Option(
        names = {"--organisation", "--organization"},
        description = "Every team.")
    private boolean organisation;

    @Mixin private final ReasonOption reason = new ReasonOption();

    Raise(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      NewHalt wanted = wanted();
      HaltView halt = api.post(path("/halts"), wanted, HaltView.class);
      output.result(
          halt,
          () -> {
            output.line("Raised %s on %s.".formatted(halt.id(), target(halt)));
            output.section("Stopped", halt.tasks());
            output.section(
                "It came too late for these, whose merge was already authorised", halt.tooLate());
            output.section(
                "Not written into the ledger of these teams, which cannot act until it is repaired",
                halt.unreached());
            output.commands(List.of(command("halt retract " + halt.id() + " --reason TEXT")));
          });
      return 0;
    }

    private NewHalt wanted() {
      List<NewHalt> named =
          Stream.of(
                  new NewHalt(Halt.Scope.TASK, task, reason.text),
                  new NewHalt(Halt.Scope.BOT, bot, reason.text),
                  new NewHalt(Halt.Scope.REPOSITORY, repository, reason.text))
              .filter(each -> each.target() != null)
              .toList();
      if (named.size() + (organisation ? 1 : 0) > 1) {
        throw Refusal.badInput(
            "usage",
            "A halt has one target. Nothing was halted.",
            "Raise one for each, or halt the whole team.");
      }
      return named.isEmpty()
          ? new NewHalt(organisation ? Halt.Scope.ORGANISATION : Halt.Scope.TEAM, null, reason.text)
          : named.getFirst();
    }
  }

  @Command(name = "retract", description = "End one halt. Others stay.")
  static final class Retract extends OfTeam {
    @Parameters(paramLabel = "ID", description = "Its whole id, such as H-1a2b3c4d.")
    private String id = "";

    @Option(names = "--resume", description = "Also set the tasks going that it stopped.")
    private boolean resume;

    @Mixin private final ReasonOption reason = new ReasonOption();

    Retract(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      HaltView halt =
          api.post(
              path("/halts/%s/retract", id.strip()),
              Map.of("reason", reason.text, "resume", resume),
              HaltView.class);
      output.result(
          halt,
          () -> {
            output.line("Retracted %s on %s.".formatted(halt.id(), target(halt)));
            output.section(
                resume ? "Released" : "Released (`task retry` resumes one that was running)",
                halt.tasks());
            output.section(
                "Still open (what one of these covers stays halted)",
                api.get(path("/halts"), HaltList.class).halts().stream()
                    .map(open -> open.id() + " on " + target(open))
                    .toList());
          });
      return 0;
    }
  }

  @Command(name = "list", description = "List the open halts.")
  static final class ListHalts extends OfTeam {
    @Option(names = "--all", description = "The retracted ones too.")
    private boolean all;

    ListHalts(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      HaltList list = api.get(path("/halts?all=%s", all), HaltList.class);
      output.result(
          list,
          () -> {
            output.table(
                List.of("ID", "STATE", "ON", "RAISED", "REASON"),
                list.halts().stream()
                    .map(halt ->
                        List.of(
                            halt.id(),
                            halt.open() ? "open" : "retracted",
                            target(halt),
                            RequestReport.who(halt.raised()),
                            Printable.clip(halt.raised().text(), 80)))
                    .toList(),
                "No halt is open.");
            // That of a restore tells what was lost, and must be read before it is retracted.
            output.section(
                "Reasons in full",
                list.halts().stream()
                    .filter(halt -> halt.open() && halt.raised().text().length() > 80)
                    .map(halt -> halt.id() + ": " + halt.raised().text())
                    .toList());
          });
      return 0;
    }
  }

  private static String target(HaltView halt) {
    String name = halt.scope() == Halt.Scope.TEAM ? halt.team() : halt.target();
    return "the " + halt.scope().word() + (name == null ? "" : " " + name);
  }
}
