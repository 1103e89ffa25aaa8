package org.countersign.cli.lead;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code issue}. */
@Command(
    name = "issue",
    description = "See which of the forge's labelled issues have become drafts.",
    subcommands = {
      IssueCommand.ListIssues.class,
      IssueCommand.Look.class,
      IssueCommand.Again.class
    })
public final class IssueCommand {
  /** A command that answers with all that the forges have brought. */
  abstract static class Printing extends OfTeam {
    Printing(Invocation invocation) {
      super(invocation);
    }

    /** Returns 1 if a repository's last look ran into something. */
    final int print(IssuesView view) {
      List<String> problems =
          view.repositories().stream()
              .filter(source -> source.problem() != null)
              .map(source -> source.repository() + ": " + source.problem())
              .toList();
      output.result(
          view,
          () -> {
            output.table(
                List.of("REPOSITORY", "LABEL", "LAST LOOK", "LAST DELIVERY", "LAST BAD SIGNATURE"),
                view.repositories().stream().map(Printing::row).toList(),
                "No repository's forge has `issue_label` or `webhook_secret` in the team file.");
            if (view.webhook() != null) {
              output.line("Webhook: " + api.publicUrl() + view.webhook());
            }
            output.line("");
            output.table(
                List.of("ISSUE", "STATE", "DRAFT", "TASK", "OBJECTIVE"),
                view.issues().stream().map(Printing::row).toList(),
                "No issue with the label has been seen.");
            output.section(
                "Refused",
                view.issues().stream()
                    .filter(line -> line.reason() != null && line.listed())
                    .map(line -> name(line) + ": " + line.reason())
                    .toList());
            output.section("Problems", problems);
          });
      return problems.isEmpty() ? 0 : 1;
    }

    private static List<String> row(IssuesView.Source source) {
      return List.of(
          source.repository(),
          Objects.toString(source.label(), ""),
          time(source.lookedAt()),
          (time(source.deliveredAt()) + " " + Objects.toString(source.event(), "")).strip(),
          time(source.refusedAt()));
    }

    private static List<String> row(IssuesView.Line line) {
      return List.of(
          name(line),
          line.state().word(),
          Objects.toString(line.draft(), ""),
          Objects.toString(line.task(), ""),
          Printable.clip(line.objective(), 80));
    }

    private static String name(IssuesView.Line line) {
      return line.repository() + "#" + line.number();
    }

    private static String time(@Nullable Instant time) {
      return time == null ? "" : time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
  }

  @Command(name = "list", description = "List them, with the webhook's address and last delivery.")
  static final class ListIssues extends Printing {
    ListIssues(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      var _ = print(api.get(path("/issues"), IssuesView.class));
      return 0;
    }
  }

  @Command(name = "look", description = "Ask the forges for their labelled issues now.")
  static final class Look extends Printing {
    Look(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.post(path("/issues/look"), Map.of(), IssuesView.class));
    }
  }

  @Command(name = "again", description = "Make a new draft of an issue whose draft has ended.")
  static final class Again extends Printing {
    @Parameters(paramLabel = "NUMBER", description = "The issue's number on the forge.")
    private long number;

    @Option(names = "--repository", paramLabel = "NAME", description = "If the team has several.")
    private @Nullable String repository;

    Again(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Map<String, Object> body =
          repository == null
              ? Map.of("number", number)
              : Map.of("number", number, "repository", repository);
      return print(api.post(path("/issues/again"), body, IssuesView.class));
    }
  }
}
