package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.core.Refusal;
import org.countersign.core.pack.Pack;

/** Files, and their dry run into a new team. */
final class Planned {
  static final Pack PACK =
      new Pack(new TreeMap<>(Map.of("flows/change.yaml", shipped("flows/change.yaml"))));
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  final Plan plan;
  final ImportReport report;

  Planned(Tool tool, Map<String, String> files, ImportOptions options) {
    Sources sources = new Sources();
    files.forEach((path, text) -> sources.add(path, text.getBytes(UTF_8)));
    plan = Plan.of(tool, sources, options, Destination.assumed(tool, "team", PACK, NOW));
    report = plan.report(true, null, null);
  }

  Planned(Tool tool, Map<String, String> files) {
    this(tool, files, ImportOptions.NONE);
  }

  /** The test is skipped where they are absent. */
  static Map<String, String> vectors(String folder) throws IOException {
    Path root =
        Path.of(
            System.getProperty("countersign.checkout"), "../shared/vectors/other-tools", folder);
    assumeTrue(Files.exists(root), root + " is absent");
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(root.relativize(file).toString(), Files.readString(file));
      }
    }
    return files;
  }

  /** A value of the team file, as JSON. */
  String setting(String dotted) {
    return plan.team().get(List.of(dotted.split("\\.", -1))).toString();
  }

  String reasons(String key) {
    return report.skipped().stream()
        .filter(each -> each.key().equals(key) || (each.key().isEmpty() && each.file().equals(key)))
        .map(ImportReport.Skipped::reason)
        .collect(Collectors.joining(" "));
  }

  <T extends Piece> List<T> pieces(Class<T> type) {
    return plan.steps().stream()
        .map(Plan.Step::piece)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  private static String shipped(String file) {
    try {
      return Files.readString(Path.of(System.getProperty("countersign.checkout"), "pack", file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void refuses(String code, ThrowingCallable act) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
  }
}
