package org.countersign.core.imports;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.countersign.core.text.Place;

/** Reads tables, whose columns go by name. */
final class Rows {
  /** A row of a CSV file. */
  record Row(Place place, Map<String, String> cells) {
    /** The first of these cells that is not empty. */
    String get(String... columns) {
      return Stream.of(columns)
          .map(name -> cells.getOrDefault(name, ""))
          .filter(cell -> !cell.isEmpty())
          .findFirst()
          .orElse("");
    }
  }

  record Table(List<String> columns, List<Row> rows) {}

  private Rows() {}

  /**
   * The table under the first line that is such a header, with commas, semicolons or tabs as a
   * spreadsheet may have saved it.
   */
  static Optional<Table> csv(String text, String file, Predicate<List<String>> isHeader) {
    int start = 0;
    for (String line : text.lines().limit(20).toList()) {
      for (String delimiter : List.of(",", ";", "\t")) {
        List<String> names =
            Stream.of(line.split(delimiter, -1))
                .map(name -> column(name.replace("\"", "")))
                .toList();
        if (isHeader.test(names)) {
          return Optional.of(new Table(names, rows(text, file, start, delimiter, names)));
        }
      }
      start += line.length() + 1;
    }
    return Optional.empty();
  }

  private static List<Row> rows(
      String text, String file, int start, String delimiter, List<String> names) {
    Place place = Place.at(file, text, start);
    int first = place.line();
    if (names.stream()
        .anyMatch(name -> !name.isEmpty() && names.indexOf(name) != names.lastIndexOf(name))) {
      throw place.refusal("bad-csv", "two columns have the same name.", "Keep one of them.");
    }
    List<Row> rows = new ArrayList<>();
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get();
    try (CSVParser parser = CSVParser.parse(text.substring(start), format)) {
      for (CSVRecord record : parser) {
        if (record.getRecordNumber() > 1 && !String.join("", record).isBlank()) {
          if (record.stream().skip(names.size()).anyMatch(cell -> !cell.isBlank())) {
            throw place.refusal(
                "bad-csv", "this row has more cells than the header.", "Check its quotes.");
          }
          rows.add(new Row(place, named(names, record.toList())));
        }
        place = new Place(file, first + (int) parser.getCurrentLineNumber());
      }
    } catch (IOException | UncheckedIOException e) {
      throw place.refusal("bad-csv", "this row is not valid CSV.", "Check its quotes.");
    }
    return rows;
  }

  static Map<String, String> named(List<String> names, List<String> cells) {
    Map<String, String> row = new LinkedHashMap<>();
    for (int at = 0; at < cells.size(); at++) {
      String name = at < names.size() ? column(names.get(at)) : "";
      row.put(name.isEmpty() ? "#" + (at + 1) : name, trimmed(cells.get(at)));
    }
    return row;
  }

  /** A line for each cell that is not empty. */
  static String text(Map<String, String> row) {
    return row.entrySet().stream()
        .filter(cell -> !cell.getValue().isEmpty())
        .map(cell -> cell.getKey() + ": " + cell.getValue())
        .collect(Collectors.joining("\n"));
  }

  /** As Python strips a text, which also takes no-break spaces. */
  static String trimmed(String text) {
    return text.replaceAll("^[\\s\\h]++|(?<![\\s\\h])[\\s\\h]++\\z", "");
  }

  private static String column(String name) {
    return trimmed(name).toLowerCase(Locale.ROOT).replaceAll("[\\h-]+", "_");
  }
}
