package org.countersign.cli.dependency;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.dependency.AdvisoryList;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.AdvisoryList.Touched;
import org.countersign.core.dependency.AdvisoryList.Touching;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code advisories}. */
@Command(
    name = "advisories",
    description =
        "List the advisories that touch your repositories. Exits 1 if there is one, or if one may be missed.")
public final class AdvisoriesCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's repositories.")
  private String team = "";

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Part of an id, an alias or a package's name.")
  private String search = "";

  @Option(names = "--refresh", description = "Read the repositories first, and wait for that.")
  private boolean refresh;

  AdvisoriesCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    ApiClient api = ApiClient.of(invocation);
    String path =
        "/advisories?team=%s&search=%s"
            .formatted(URLEncoder.encode(team, UTF_8), URLEncoder.encode(search, UTF_8));
    if (refresh) {
      api.post("/advisories/refresh", Map.of(), AdvisoryList.class);
    }
    AdvisoryList list = api.get(path, AdvisoryList.class);
    while (refresh && list.repositories().stream().anyMatch(InventoryLine::due)) {
      Thread.sleep(Duration.ofMillis(500));
      list = api.get(path, AdvisoryList.class);
    }
    print(list);
    boolean whole =
        list.on()
            && list.problem() == null
            && list.repositories().stream()
                .allMatch(line -> line.commit() != null && line.failure() == null);
    return whole && list.advisories().isEmpty() ? 0 : 1;
  }

  private void print(AdvisoryList list) {
    Output output = invocation.output();
    output.result(
        list,
        () -> {
          if (!list.on()) {
            output.line(
                "Threat intelligence is off. An admin turns it on with `countersign threats on`.");
            return;
          }
          output.table(
              List.of("ADVISORY", "DATE", "SEVERITY", "REPOSITORY", "PACKAGE", "FIXED", "FILE"),
              list.advisories().stream()
                  .flatMap(each -> each.touches().stream().map(touched -> row(each, touched)))
                  .toList(),
              "No advisory touches what has been read.");
          if (list.omitted() > 0) {
            output.line(
                "%d older advisories are left out. Narrow the list with --search or --team."
                    .formatted(list.omitted()));
          }
          output.section("Advisories may be missing", Stream.ofNullable(list.problem()).toList());
          output.section(
              "Not checked",
              list.repositories().stream().flatMap(AdvisoriesCommand::unchecked).toList());
        });
  }

  private static List<String> row(Touching advisory, Touched touched) {
    return List.of(
        advisory.id(),
        LocalDate.ofInstant(advisory.date(), ZoneOffset.UTC) + (advisory.recent() ? " new" : ""),
        (advisory.malicious() ? "malicious" : advisory.severity().word())
            + (advisory.exploited() ? ", exploited" : ""),
        touched.team() + "/" + touched.repository(),
        touched.name() + " " + touched.version(),
        Objects.requireNonNullElse(touched.fixed(), "none"),
        touched.file());
  }

  private static Stream<String> unchecked(InventoryLine line) {
    String unread =
        line.failure() == null && line.commit() == null
            ? "It has not been read yet."
            : line.failure();
    return Stream.concat(Stream.ofNullable(unread), line.gaps().stream())
        .map(text -> "%s/%s: %s".formatted(line.team(), line.repository(), text));
  }
}
