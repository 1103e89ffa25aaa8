package org.countersign.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.Search;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ledger list}. */
@Command(name = "list", description = "Search the ledger, newest first.")
public final class ListEntriesCommand implements Callable<Integer> {
  private static final int GIST = 100;

  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Parameters(
      paramLabel = "WORD",
      description = "Only entries with each of these in their data or texts.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "A kind, or its first words, such as halt.")
  private String kind = "";

  @Option(names = "--actor", paramLabel = "NAME", description = "A person, a bot, or server.")
  private String actor = "";

  @Option(
      names = {"--task", "--chain"},
      paramLabel = "ID",
      description = "A task, or a chain such as authority.")
  private String chain = "";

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

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Entries on a page, up to 200. Default: 50.")
  private int limit = 50;

  @Option(
      names = "--after",
      paramLabel = "CURSOR",
      description = "Go on after the page that named this.")
  private @Nullable Long after;

  @Option(
      names = "--csv",
      paramLabel = "FILE",
      description = "Write all that is found to a file for a spreadsheet.")
  private @Nullable String csv;

  @Option(
      names = "--semicolons",
      description = "With --csv: for Excel where decimals have a comma.")
  private boolean semicolons;

  ListEntriesCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    Search search = new Search(kind, actor, chain, from, to, String.join(" ", words));
    String query =
        search.parts().entrySet().stream()
            .map(part -> "&" + part.getKey() + "=" + URLEncoder.encode(part.getValue(), UTF_8))
            .collect(Collectors.joining());
    ApiClient api = ApiClient.of(invocation);
    String entries = ApiClient.path("/teams/%s/ledger/entries", team.resolve(api));
    Output output = invocation.output();
    if (csv != null) {
      Downloaded.save(
          invocation,
          api,
          entries + ".csv?separator=" + (semicolons ? "semicolon" : "comma") + query,
          csv);
      return 0;
    }
    EntryPage page =
        api.get(
            entries + "?limit=" + limit + (after == null ? "" : "&after=" + after) + query,
            EntryPage.class);
    output.result(page, () -> print(output, page));
    return page.entries().stream().anyMatch(entry -> entry.problem() != null) ? 1 : 0;
  }

  private static void print(Output output, EntryPage page) {
    if (page.entries().isEmpty()) {
      output.line("No entry fits that search.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ENTRY", "TIME", "KIND", "ACTOR", "CHAIN", "DATA"));
    for (EntryView entry : page.entries()) {
      rows.add(row(entry));
    }
    output.table(rows);
    if (page.next() != null) {
      output.progress("There are older ones. Add --after %s to see them.".formatted(page.next()));
    }
  }

  static List<String> row(EntryView entry) {
    return List.of(
        Long.toString(entry.index()),
        entry.time() == null ? "-" : entry.time().truncatedTo(ChronoUnit.SECONDS).toString(),
        entry.problem() == null ? entry.kind() : "ALTERED",
        Printable.clip(entry.actorName(), 30),
        Printable.clip(entry.task().orElse(entry.chain()), 15),
        entry.gist(GIST));
  }
}
