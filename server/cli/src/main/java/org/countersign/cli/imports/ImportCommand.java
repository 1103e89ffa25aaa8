package org.countersign.cli.imports;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Tool;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code import}. */
@Command(
    name = "import",
    description = "Move in from WOUF, agentteams, worc or awf.",
    subcommands = {
      ImportCommand.Wouf.class,
      ImportCommand.Agentteams.class,
      ImportCommand.Worc.class,
      ImportCommand.Awf.class,
      ImportCommand.Countersign.class,
      ImportCommand.ListImports.class,
      ImportCommand.Show.class,
      LedgersCommand.class
    })
public final class ImportCommand {
  @Command(name = "wouf", description = "Import a WOUF .agents folder or export.")
  static final class Wouf extends FromTool {
    @Option(names = "--zone", paramLabel = "ZONE", description = "The time zone of its cron lines.")
    private @Nullable String zone;

    Wouf(Invocation invocation) {
      super(invocation, Tool.WOUF);
    }

    @Override
    ImportOptions options(@Nullable String repository, boolean offline) {
      return new ImportOptions(repository, null, zone, null, null, null);
    }
  }

  @Command(
      name = "agentteams",
      description = "Check agentteams' ledgers, keep them as history, and raise their open halts.")
  static final class Agentteams extends FromTool {
    @Option(
        names = "--key-file",
        paramLabel = "FILE",
        description = "The HMAC key. Default: the variables AGENTTEAMS_*_SIGNING_KEY.")
    private @Nullable String keyFile;

    Agentteams(Invocation invocation) {
      super(invocation, Tool.AGENTTEAMS);
    }

    @Override
    ImportOptions options(@Nullable String repository, boolean offline) {
      if (keyFile == null) {
        return new ImportOptions(null, null, null, key("DECISION"), key("WAIVER"), key("GRANT"));
      }
      String key = new UserFiles(invocation).text(keyFile, 4096).strip();
      if (key.isEmpty()) {
        throw Refusal.badInput(
            "usage",
            "The key file is empty.",
            "Name the file with the key, or leave --key-file out.");
      }
      return new ImportOptions(null, null, null, key, key, key);
    }

    private @Nullable String key(String ledger) {
      return invocation.variable("AGENTTEAMS_%s_SIGNING_KEY".formatted(ledger)).orElse(null);
    }
  }

  @Command(name = "worc", description = "Import worc's config.yaml and flows.")
  static final class Worc extends FromTool {
    Worc(Invocation invocation) {
      super(invocation, Tool.WORC);
    }

    @Override
    ImportOptions options(@Nullable String repository, boolean offline) {
      return new ImportOptions(repository, null, null, null, null, null);
    }
  }

  @Command(name = "awf", description = "Give a bot the sandbox of an awf spec.")
  static final class Awf extends FromTool {
    @Option(names = "--bot", paramLabel = "NAME", description = "Default: the team's first worker.")
    private @Nullable String bot;

    Awf(Invocation invocation) {
      super(invocation, Tool.AWF);
    }

    @Override
    ImportOptions options(@Nullable String repository, boolean offline) {
      return new ImportOptions(null, offline ? null : bot, null, null, null, null);
    }
  }

  @Command(
      name = "countersign",
      description = "Import another installation's export. A team that is not there is made.")
  static final class Countersign extends FromTool {
    Countersign(Invocation invocation) {
      super(invocation, Tool.COUNTERSIGN);
    }

    @Override
    ImportOptions options(@Nullable String repository, boolean offline) {
      return ImportOptions.NONE;
    }
  }

  @Command(name = "list", description = "List the team's imports.")
  static final class ListImports implements Callable<Integer> {
    private final Invocation invocation;
    @Mixin private final TeamOption team = new TeamOption();

    ListImports(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      ImportView.Lines lines =
          api.get(ApiClient.path("/teams/%s/imports", team.resolve(api)), ImportView.Lines.class);
      Output output = invocation.output();
      output.result(
          lines,
          () ->
              output.table(
                  List.of("ID", "TOOL", "ITEMS", "BY", "AT"),
                  lines.imports().stream()
                      .map(each ->
                          List.of(
                              each.id(),
                              each.tool().word(),
                              String.valueOf(each.items()),
                              each.by(),
                              each.at().truncatedTo(ChronoUnit.SECONDS).toString()))
                      .toList(),
                  "Nothing has been imported."));
      return 0;
    }
  }

  @Command(name = "show", description = "Show an import's report, and the history that it kept.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;
    @Mixin private final TeamOption team = new TeamOption();

    @Parameters(paramLabel = "ID", description = "Such as I-1.")
    private String id = "";

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      ImportView view =
          api.get(ApiClient.path("/teams/%s/imports/%s", team.resolve(api), id), ImportView.class);
      invocation.output().result(view, () -> ImportLines.print(invocation.output(), view));
      return 0;
    }
  }
}
