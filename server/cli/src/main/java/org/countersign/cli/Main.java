package org.countersign.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.cli.authority.AccessCommand;
import org.countersign.cli.authority.CallCommand;
import org.countersign.cli.authority.ClearanceCommand;
import org.countersign.cli.authority.ConstitutionCommand;
import org.countersign.cli.authority.ExemptionCommand;
import org.countersign.cli.authority.GrantCommand;
import org.countersign.cli.authority.HaltCommand;
import org.countersign.cli.authority.InboxCommand;
import org.countersign.cli.authority.RequestCommand;
import org.countersign.cli.authority.RosterCommand;
import org.countersign.cli.authority.WaiverCommand;
import org.countersign.cli.backup.BackupCommand;
import org.countersign.cli.backup.KeysCommand;
import org.countersign.cli.brief.BriefCommand;
import org.countersign.cli.chat.LeadCommand;
import org.countersign.cli.cluster.ClusterCommand;
import org.countersign.cli.console.ConsoleCommand;
import org.countersign.cli.demo.DemoCommand;
import org.countersign.cli.dependency.AdvisoriesCommand;
import org.countersign.cli.doctor.DoctorCommand;
import org.countersign.cli.doctor.IntegrityCommand;
import org.countersign.cli.egress.EgressCommand;
import org.countersign.cli.egress.PermitCommand;
import org.countersign.cli.embedded.DownCommand;
import org.countersign.cli.embedded.ServeCommand;
import org.countersign.cli.embedded.StatusCommand;
import org.countersign.cli.embedded.UpCommand;
import org.countersign.cli.envelope.EnvelopeCommand;
import org.countersign.cli.evidence.LedgerCommand;
import org.countersign.cli.evidence.VerifyCommand;
import org.countersign.cli.file.FileCommand;
import org.countersign.cli.flow.FlowCommand;
import org.countersign.cli.goal.GoalCommand;
import org.countersign.cli.handoff.HandoffCommand;
import org.countersign.cli.imports.ExportTeamCommand;
import org.countersign.cli.imports.ImportCommand;
import org.countersign.cli.init.InitCommand;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Terminals;
import org.countersign.cli.lead.DecisionCommand;
import org.countersign.cli.lead.DraftCommand;
import org.countersign.cli.lead.IssueCommand;
import org.countersign.cli.lead.McpCommand;
import org.countersign.cli.ledger.EraseCommand;
import org.countersign.cli.login.KeycloakCommand;
import org.countersign.cli.login.LoginCommand;
import org.countersign.cli.login.LogoutCommand;
import org.countersign.cli.memory.LinksCommand;
import org.countersign.cli.memory.PageCommand;
import org.countersign.cli.memory.SearchCommand;
import org.countersign.cli.monitoring.MonitoringCommand;
import org.countersign.cli.notify.NotifyCommand;
import org.countersign.cli.notify.WebhookCommand;
import org.countersign.cli.pack.PackCommand;
import org.countersign.cli.peer.PeerCommand;
import org.countersign.cli.people.OrganisationCommand;
import org.countersign.cli.people.PeopleCommand;
import org.countersign.cli.people.TokenCommand;
import org.countersign.cli.records.ReadsCommand;
import org.countersign.cli.records.RetentionCommand;
import org.countersign.cli.redteam.RedTeamCommand;
import org.countersign.cli.sandbox.CeilingCommand;
import org.countersign.cli.sandbox.SandboxCommand;
import org.countersign.cli.sandbox.StorageCommand;
import org.countersign.cli.scan.ScanCommand;
import org.countersign.cli.schedule.ScheduleCommand;
import org.countersign.cli.task.OverviewCommand;
import org.countersign.cli.task.TaskCommand;
import org.countersign.cli.team.ApplyCommand;
import org.countersign.cli.team.BudgetCommand;
import org.countersign.cli.team.ConnectorCommand;
import org.countersign.cli.team.HarnessCommand;
import org.countersign.cli.team.RepoCommand;
import org.countersign.cli.team.SecretCommand;
import org.countersign.cli.team.SpendCommand;
import org.countersign.cli.team.TeamCommand;
import org.countersign.cli.threat.ThreatsCommand;
import org.countersign.core.Refusal;
import org.countersign.core.text.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code countersign} command. A subcommand is a {@code Callable<Integer>} whose constructor
 * takes the {@link Invocation}; it returns the exit status or throws a {@link Refusal}.
 */
@Command(
    name = "countersign",
    description = "Give work to AI bots, and prove afterwards what was done and who allowed it.",
    footer = "%nExit status: 0 yes, 1 a refusal or a finding, 2 wrong input, 3 it could not run.")
public final class Main {
  /** In the order in which the help lists them. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          UpCommand.class,
          DownCommand.class,
          StatusCommand.class,
          DoctorCommand.class,
          IntegrityCommand.class,
          MonitoringCommand.class,
          RedTeamCommand.class,
          ServeCommand.class,
          ClusterCommand.class,
          BackupCommand.class,
          KeysCommand.class,
          InitCommand.class,
          ApplyCommand.class,
          ImportCommand.class,
          ExportTeamCommand.class,
          TeamCommand.class,
          LoginCommand.class,
          LogoutCommand.class,
          KeycloakCommand.class,
          OrganisationCommand.class,
          PeopleCommand.class,
          TokenCommand.class,
          RosterCommand.class,
          SecretCommand.class,
          HarnessCommand.class,
          ConnectorCommand.class,
          RepoCommand.class,
          LeadCommand.class,
          BriefCommand.class,
          FlowCommand.class,
          PackCommand.class,
          TaskCommand.class,
          DraftCommand.class,
          IssueCommand.class,
          HandoffCommand.class,
          DecisionCommand.class,
          McpCommand.class,
          GoalCommand.class,
          SearchCommand.class,
          PageCommand.class,
          LinksCommand.class,
          SpendCommand.class,
          BudgetCommand.class,
          SandboxCommand.class,
          CeilingCommand.class,
          StorageCommand.class,
          FileCommand.class,
          OverviewCommand.class,
          InboxCommand.class,
          ConstitutionCommand.class,
          NotifyCommand.class,
          WebhookCommand.class,
          CallCommand.class,
          HaltCommand.class,
          ExemptionCommand.class,
          ScheduleCommand.class,
          RequestCommand.class,
          WaiverCommand.class,
          ClearanceCommand.class,
          GrantCommand.class,
          AccessCommand.class,
          PermitCommand.class,
          ConsoleCommand.class,
          LedgerCommand.class,
          EraseCommand.class,
          AdvisoriesCommand.class,
          ReadsCommand.class,
          RetentionCommand.class,
          ThreatsCommand.class,
          PeerCommand.class,
          EnvelopeCommand.class,
          VerifyCommand.class,
          ScanCommand.class,
          EgressCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        run(
            List.of(arguments),
            System.getenv(),
            Path.of("").toAbsolutePath(),
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Terminals.ofProcess()));
  }

  /** Runs one command in this process, and returns its exit status. */
  public static int run(
      List<String> arguments,
      Map<String, String> environment,
      Path workingFolder,
      InputStream in,
      OutputStream out,
      OutputStream err) {
    return run(arguments, environment, workingFolder, in, out, err, Terminals.NONE);
  }

  static int run(
      List<String> arguments,
      Map<String, String> environment,
      Path workingFolder,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Terminals terminals) {
    // Read ahead of the parser, so that a call which it rejects is answered in JSON too.
    boolean json = arguments.stream().takeWhile(a -> !a.equals("--")).anyMatch("--json"::equals);
    Output output = new Output(out, err, json);
    try {
      return execute(arguments, new Invocation(environment, workingFolder, in, output, terminals));
    } catch (ParameterException e) {
      return output.fail(wrongCall(e));
    } catch (Exception | OutOfMemoryError | StackOverflowError e) {
      return output.fail(asRefusal(e));
    }
  }

  private static int execute(List<String> arguments, Invocation invocation) {
    CommandLine root = commandLine(arguments, invocation);
    ParseResult parsed = root.parseArgs(arguments.toArray(String[]::new));
    CommandLine last = parsed.asCommandLineList().getLast();
    Output output = invocation.output();
    if (arguments.isEmpty() || anyAsksForHelp(parsed)) {
      String help =
          last.getUsageMessage(Ansi.OFF)
              + "\nExamples:\n"
              + String.join("\n", Examples.of(last)).indent(2);
      output.result(Map.of("help", help), () -> output.text(help));
      return arguments.isEmpty() ? Refusal.Kind.BAD_INPUT.exitStatus() : 0;
    }
    if (root.isVersionHelpRequested()) {
      String version =
          Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unknown");
      output.result(Map.of("version", version), () -> output.line("countersign " + version));
      return 0;
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static boolean anyAsksForHelp(ParseResult parsed) {
    return parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested);
  }

  static CommandLine commandLine(List<String> arguments, Invocation invocation) {
    CommandLine root = new CommandLine(new Main(), new Factory(invocation));
    root.addMixin("common", invocation.options());
    // Reading a command's annotations takes time, so only those that may be meant are read.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(command -> arguments.contains(command.getAnnotation(Command.class).name()))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(root::addSubcommand);
    return root.setExpandAtFiles(false).setOverwrittenOptionsAllowed(true).setUsageHelpWidth(100);
  }

  private static Refusal wrongCall(ParameterException e) {
    String reason = String.valueOf(e.getMessage()).replaceFirst("^Error: ", "") + ".";
    String remedy =
        "Run `%s --help`.".formatted(e.getCommandLine().getCommandSpec().qualifiedName());
    return Refusal.badInput("usage", reason, suggestion(e).orElse("") + remedy);
  }

  private static Optional<String> suggestion(ParameterException e) {
    if (!(e instanceof UnmatchedArgumentException unmatched)) {
      return Optional.empty();
    }
    List<String> known = new ArrayList<>(e.getCommandLine().getSubcommands().keySet());
    known.addAll(e.getCommandLine().getCommandSpec().optionsMap().keySet());
    return unmatched.getUnmatched().stream()
        .findFirst()
        .flatMap(typed -> Spelling.closest(typed, known))
        .map("Did you mean `%s`? "::formatted);
  }

  private static Refusal asRefusal(Throwable failure) {
    Throwable cause = failure;
    if (failure instanceof CommandLine.ExecutionException && failure.getCause() != null) {
      cause = failure.getCause();
    }
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    if (cause instanceof IOException || cause instanceof UncheckedIOException) {
      return Refusal.unavailable(
          "io-error",
          "Reading or writing failed (%s).".formatted(cause),
          "Check the permissions and the free space, and try again.");
    }
    return Refusal.unavailable(
        "internal-error",
        "The command failed unexpectedly (%s).".formatted(cause),
        "Try again, and report it if it stays.");
  }

  /** Hands the invocation to each command whose constructor takes it. */
  private record Factory(Invocation invocation) implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      try {
        var constructor = type.getDeclaredConstructor(Invocation.class);
        constructor.setAccessible(true);
        return constructor.newInstance(invocation);
      } catch (NoSuchMethodException e) {
        return CommandLine.defaultFactory().create(type);
      }
    }
  }
}
