package org.countersign.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.ledger.Downloaded;
import org.countersign.core.records.Read;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.ReadSearch;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code reads}. */
@Command(name = "reads", description = "Search who read or exported what, newest first.")
public final class ReadsCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Option(names = "--person", paramLabel = "NAME", description = "The reader.")
  private String person = "";

  @Option(
      names = "--what",
      paramLabel = "KIND",
      description = "Such as log, diff or evidence; exports for any file.")
  private String what = "";

  @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's content.")
  private String team = "";

  @Option(
      names = {"--task", "--subject"},
      paramLabel = "ID",
      description = "A task, an entry, or the person whose data it is.")
  private String subject = "";

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "From this day in UTC, or this instant.")
  private String from = "";

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "Up to and including this day or instant.")
  private String to = "";

  @Option(names = "--limit", paramLabel = "N", description = "Lines on a page. Default: 50.")
  private int limit = 50;

  @Option(
      names = "--after",
      paramLabel = "CURSOR",
      description = "Go on after the page that named this.")
  private String after = "";

  @Option(
      names = "--csv",
      paramLabel = "FILE",
      description = "Write all that is found to a file for a spreadsheet.")
  private @Nullable String csv;

  @Option(
      names = "--semicolons",
      description = "With --csv: for Excel where decimals have a comma.")
  private boolean semicolons;

  ReadsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    String query =
        new ReadSearch(person, what, team, subject, from, to)
            .parts().entrySet().stream()
                .map(part -> "&" + part.getKey() + "=" + URLEncoder.encode(part.getValue(), UTF_8))
                .collect(Collectors.joining());
    ApiClient api = ApiClient.of(invocation);
    if (csv != null) {
      Downloaded.save(
          invocation,
          api,
          "/records/reads.csv?separator=" + (semicolons ? "semicolon" : "comma") + query,
          csv);
      return 0;
    }
    ReadPage page =
        api.get(
            "/records/reads?limit=" + limit + "&after=" + URLEncoder.encode(after, UTF_8) + query,
            ReadPage.class);
    Output output = invocation.output();
    output.result(
        page,
        () -> {
          output.table(
              List.of("TIME", "PERSON", "VIA", "WHAT", "TEAM", "SUBJECT"),
              page.reads().stream().map(ReadsCommand::row).toList(),
              "No line fits that search.");
          if (page.next() != null) {
            output.progress(
                "There are older ones. Add --after %s to see them.".formatted(page.next()));
          }
        });
    return 0;
  }

  private static List<String> row(Read read) {
    return List.of(
        read.at().truncatedTo(ChronoUnit.SECONDS).toString(),
        Printable.clip(read.name(), 30),
        read.via().word(),
        read.what().word(),
        Objects.requireNonNullElse(read.team(), "-"),
        (read.subject() + " " + read.detail()).strip());
  }
}
