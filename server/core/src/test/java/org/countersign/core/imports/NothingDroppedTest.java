package org.countersign.core.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Lists the keys of the other tools' files without the readers, and looks for each in the report.
 */
class NothingDroppedTest {
  @ParameterizedTest
  @CsvSource({
    "WOUF, real/wouf, 70",
    "WORC, real/worc, 70",
    "AGENTTEAMS, agentteams-rc6, 13",
    "AGENTTEAMS, agentteams-1.0, 4"
  })
  void everyFileAndKeyIsImportedOrSkippedWithAReason(Tool tool, String folder, int atLeast)
      throws IOException {
    Map<String, String> files = Planned.vectors(folder);
    List<Item> keys = new ArrayList<>();
    files.forEach((file, text) -> keys(file, text).forEach(key -> keys.add(new Item(file, key))));

    ImportReport report = new Planned(tool, files).report;

    List<Item> told =
        Stream.concat(
                report.imported().stream()
                    .map(each ->
                        new Item(each.file(), each.key().replaceFirst("^(#\\d+) .*", "$1"))),
                report.skipped().stream().map(each -> new Item(each.file(), each.key())))
            .toList();
    assertThat(keys).hasSizeGreaterThanOrEqualTo(atLeast);
    assertThat(told).containsAll(keys).extracting(Item::file).containsAll(files.keySet());
    assertThat(report.skipped()).allSatisfy(each -> assertThat(each.reason()).endsWith("."));
    assertThat(report.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"agentteams-rc6", "agentteams-1.0"})
  void everyCellOfALedgerIsInItsHistory(String folder) throws IOException {
    Map<String, String> files = Planned.vectors(folder);
    Planned planned = new Planned(Tool.AGENTTEAMS, files);

    files.forEach((file, text) -> {
      List<String> lines = text.lines().toList();
      for (int row = 1; file.endsWith(".log.csv") && row < lines.size(); row++) {
        String key = "#" + row + " ";
        String[] columns = lines.getFirst().split(",", -1);
        String[] cells = lines.get(row).split(",(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", -1);
        assertThat(
                planned.plan.steps().stream()
                    .filter(step ->
                        step.from().file().equals(file) && step.from().key().startsWith(key))
                    .flatMap(step ->
                        step.piece() instanceof Piece.History kept
                            ? kept.text().lines()
                            : Stream.empty()))
            .containsExactlyElementsOf(
                IntStream.range(0, cells.length)
                    .filter(at -> !cells[at].isEmpty())
                    .mapToObj(at ->
                        columns[at]
                            + ": "
                            + cells[at].replaceAll("^\"|\"$", "").replace("\"\"", "\""))
                    .toList());
      }
    });
  }

  private static List<String> keys(String file, String text) {
    List<String> keys = new ArrayList<>();
    if (file.endsWith(".ini")) {
      String section = "";
      for (String line : text.lines().filter(each -> !each.isBlank()).toList()) {
        if (line.startsWith("[")) {
          section = line.substring(1, line.length() - 1);
        } else {
          keys.add(section + "." + line.substring(0, line.indexOf(" =")));
        }
      }
    } else if (file.endsWith(".yaml")) {
      leaves("", new Load(LoadSettings.builder().build()).loadFromString(text), keys);
    } else if (file.endsWith(".md")) {
      // A bot's keys end with its front matter.
      String head = text.startsWith("---") ? text.substring(0, text.lastIndexOf("---")) : text;
      Pattern.compile("(?m)^([A-Za-z][a-z ]*):")
          .matcher(head)
          .results()
          .forEach(found -> keys.add(found.group(1)));
    } else if (file.endsWith(".log.csv")) {
      LongStream.range(1, text.lines().count()).forEach(row -> keys.add("#" + row));
    }
    return keys;
  }

  private static void leaves(String path, Object node, List<String> keys) {
    if (node instanceof Map<?, ?> map) {
      map.forEach((key, value) -> leaves(path + "." + key, value, keys));
    } else if (node instanceof List<?> list && list.stream().anyMatch(Map.class::isInstance)) {
      IntStream.range(0, list.size()).forEach(at -> leaves(path + "." + at, list.get(at), keys));
    } else {
      keys.add(path.substring(1));
    }
  }
}
