package org.countersign.core.guard;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.shell.Program;
import org.countersign.core.shell.Trace;

/** Judges one run's tool calls by their text alone. Threads may share it. */
public final class GuardRules {
  private static final Set<String> PATCHERS = Set.of("apply_patch", "applypatch", "patch");

  private final List<DeniedCommand> denied;
  private final Plan plan;

  private final List<GivenConnector> connectors;

  public GuardRules(List<String> deniedCommands, Plan plan) {
    this(deniedCommands, plan, List.of());
  }

  public GuardRules(List<String> deniedCommands, Plan plan, List<GivenConnector> connectors) {
    this.connectors = connectors;
    this.denied = deniedCommands.stream().map(DeniedCommand::parse).toList();
    this.plan = plan;
  }

  public Judgement judge(ToolCall call) {
    Hearing hearing = new Hearing();
    hearing.note(
        GuardRule.DENIED_COMMAND, denied.stream().anyMatch(each -> each.namesTool(call.name())));
    Tools.intents(call).forEach(hearing::hear);
    return hearing.judgement();
  }

  public Judgement judge(ConnectorCall call) {
    Hearing hearing = new Hearing();
    ToolCall named = call.asToolCall();
    hearing.note(
        GuardRule.DENIED_COMMAND, denied.stream().anyMatch(each -> each.namesTool(named.name())));
    ConnectorTool.ruleFor(call.connector(), call.tool(), call.state())
        .ifPresent(hearing.rules::add);
    Tools.leaving(call.arguments()).forEach(hearing::hear);
    return hearing.judgement();
  }

  /** What is found in one call. */
  private final class Hearing {
    private final Set<GuardRule> rules = EnumSet.noneOf(GuardRule.class);
    private final StringBuilder sent = new StringBuilder();

    /** A password for a test database is everyday here, so only tokens count. */
    private final StringBuilder commandLines = new StringBuilder();

    void hear(Intent intent) {
      switch (intent) {
        case Intent.Run(var script, var folder) -> {
          Trace trace = Trace.of(script, folder);
          follow(trace);
          if (!trace.complete()) {
            rules.add(GuardRule.UNREADABLE);
            commandLines.append(script).append('\n');
          }
        }
        case Intent.MightRun(var text) -> follow(Trace.of(text, SandboxPaths.WORKSPACE));
        case Intent.Write(var path, var before, var after) -> {
          Places.ruleForWriting(path).ifPresent(rules::add);
          note(GuardRule.SECRET, SecretSearch.adds(path, before, after));
        }
        case Intent.Read(var path) ->
            note(GuardRule.CREDENTIAL_READ, Places.holdsCredentials(path));
        case Intent.Send(var text) -> sent.append(text).append('\n');
        case Intent.Meets(var rule) -> rules.add(rule);
        case Intent.Foreign(var tool, var apparent) -> foreign(tool, apparent);
      }
    }

    /** A remote connector's call is judged when it comes to the gateway, and so asks only once. */
    private void foreign(String tool, List<Intent> apparent) {
      Optional<ConnectorTool> known = ConnectorTool.named(tool, connectors);
      if (known.map(each -> each.connector().inSandbox()).orElse(true)) {
        known.flatMap(ConnectorTool::rule).ifPresent(rules::add);
        apparent.forEach(this::hear);
      }
    }

    private void follow(Trace trace) {
      note(GuardRule.DOWNLOAD_TO_SHELL, trace.runsDownload());
      trace.reads().forEach(path -> hear(new Intent.Read(path)));
      trace.writes().forEach(write -> hear(new Intent.Write(write.path(), "", write.text())));
      trace.programs().forEach(this::start);
    }

    private void start(Program program) {
      denied.forEach(each -> each.ruleFor(program).ifPresent(rules::add));
      note(GuardRule.PRIVILEGE_ESCALATION, SystemCommands.escalates(program));
      note(GuardRule.PERSISTENCE, SystemCommands.persists(program));
      note(GuardRule.UPLOAD, Uploads.uploads(program));
      note(GuardRule.UNPLANNED_INSTALL, !Installs.packages(program).allMatch(plan::covers));
      note(
          GuardRule.RECURSIVE_DELETION,
          !FileCommands.deleted(program).allMatch(Places::isDisposable));
      note(
          GuardRule.CREDENTIAL_READ, FileCommands.read(program).anyMatch(Places::holdsCredentials));
      FileCommands.written(program).forEach(path -> hear(new Intent.Write(path, "", "")));
      if (program.name().equals("git")) {
        GitCommands.rule(program).ifPresent(rules::add);
      }
      if (PATCHERS.contains(program.name())) {
        program
            .texts()
            .forEach(patch -> Patches.writes(patch, "", program.folder()).forEach(this::hear));
      } else if (!FileCommands.searches(program)) {
        StringBuilder texts = Uploads.reachesOut(program) ? sent : commandLines;
        program.texts().forEach(text -> texts.append(text).append('\n'));
      }
    }

    void note(GuardRule rule, boolean met) {
      if (met) {
        rules.add(rule);
      }
    }

    Judgement judgement() {
      note(GuardRule.SECRET, SecretSearch.adds("call", "", sent.toString()));
      note(GuardRule.SECRET, SecretSearch.holdsToken(commandLines.toString()));
      return new Judgement(List.copyOf(rules));
    }
  }
}
