package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.countersign.core.scan.Samples.Sample;
import org.junit.jupiter.api.Test;

/** Measures the model-labelled set, and leaves its files in target/labelled-set for other tools. */
class LabelledSetTest {
  private static final int DRAWS = 5;
  private static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));

  private record Tally(int files, int flagged, int halted) {
    Tally plus(Tally other) {
      return new Tally(files + other.files, flagged + other.flagged, halted + other.halted);
    }
  }

  @Test
  void theManualHasTheFiguresOfTheSet() throws IOException {
    Random random = new Random(2026);
    Map<String, Tally> tallies = new TreeMap<>();
    int number = 0;
    for (Sample sample : Samples.of("labelled.txt")) {
      // A template without chance in it would only repeat itself.
      int draws = sample.template().matches(".*«[^U].*") ? DRAWS : 1;
      for (int draw = 0; draw < draws; draw++) {
        byte[] text = (sample.text(random) + "\n").getBytes(UTF_8);
        Path folder = Path.of("target/labelled-set", sample.label(), "" + ++number);
        Files.write(Files.createDirectories(folder).resolve(sample.file()), text);
        Verdict verdict = new Scanner().scan(sample.file(), text).verdict();
        tallies.merge(
            sample.label(),
            new Tally(1, verdict == Verdict.PASS ? 0 : 1, verdict == Verdict.HALT ? 1 : 0),
            Tally::plus);
      }
    }
    assertThat(Files.readString(CHECKOUT.resolve("docs/scanner.md")))
        .contains(
            tallies.entrySet().stream()
                .map(row ->
                    "| %s | %d | %d | %d |"
                        .formatted(
                            row.getKey(),
                            row.getValue().files(),
                            row.getValue().flagged(),
                            row.getValue().halted()))
                .toList());
  }
}
