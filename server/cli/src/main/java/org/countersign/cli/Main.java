package org.countersign.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
import picocli.CommandLine;
import picocli.CommandLine.Command;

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

  private static final Dispatch DISPATCH = new Dispatch(new Main(), COMMANDS);

  private Main() {}

  public static void main(String[] arguments) {
    DISPATCH.runAndExit(arguments);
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
    return DISPATCH.run(arguments, environment, workingFolder, in, out, err, terminals);
  }

  static CommandLine commandLine(List<String> arguments, Invocation invocation) {
    return DISPATCH.commandLine(arguments, invocation);
  }
}
