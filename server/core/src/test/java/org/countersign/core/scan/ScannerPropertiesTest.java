package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.countersign.core.Json;
import org.countersign.core.scan.Samples.Sample;

class ScannerPropertiesTest {
  private static final List<Sample> CASES = Samples.of("rules.txt");
  private static final int BLOCK = 20_000;

  /** The bytes are cut at each block's end, and the search pauses one reach before that. */
  @Property(seed = "7", tries = 6, shrinking = ShrinkingMode.OFF)
  void eachCaseHasItsFindingsWhereverACutFalls(@ForAll long seed) {
    Random random = new Random(seed);
    Scanner scanner = new Scanner(new Fingerprints(null), BLOCK);
    for (Sample sample : CASES) {
      String text = sample.text(random);
      int cut = 2 * BLOCK - (random.nextBoolean() ? Window.REACH : 0);
      int lines = cut - random.nextInt(text.getBytes(UTF_8).length + 4);
      String padded = "\n".repeat(lines) + text + "\n".repeat(BLOCK);
      List<Finding> moved =
          scanner.scan(sample.file(), ("\n" + text).getBytes(UTF_8)).findings().stream()
              .map(f ->
                  new Finding(
                      f.path(), f.line() + lines - 1, f.rule(), f.severity(), f.fingerprint()))
              .toList();
      assertThat(scanner.scan(sample.file(), padded.getBytes(UTF_8)).findings())
          .as(sample.template())
          .isEqualTo(moved);
    }
  }

  @Property(seed = "8", tries = 300)
  void aTokenIsFoundInAnyTextAtAnyBlockSize(
      @ForAll String before, @ForAll String after, @ForAll long seed) {
    Random random = new Random(seed);
    String text =
        "# A first line, which says that this is text.\n".repeat(50)
            + before
            + Samples.fill(" gh¦p_«a36» ", random)
            + after;
    Scan scan =
        new Scanner(new Fingerprints(null), 1 + random.nextInt(9)).scan("a", text.getBytes(UTF_8));
    assertThat(scan.findings()).extracting(Finding::rule).contains(Rule.GITHUB_TOKEN);
    assertThat(scan).isEqualTo(new Scanner().scan("a", text.getBytes(UTF_8)));
  }

  @Property(seed = "9", tries = 3, shrinking = ShrinkingMode.OFF)
  void noOutputHoldsAPieceOfASecret(@ForAll long seed) {
    Random random = new Random(seed);
    Pattern piece = Pattern.compile("(?=\\w{0,7}\\d)\\w{8}");
    for (Sample sample : CASES) {
      String text = sample.text(random);
      Scan scan = new Scanner().scan(sample.file(), text.getBytes(UTF_8));
      String all = scan + Json.write(scan) + Json.write(Sarif.of(scan.findings(), List.of()));
      assertThat(piece.matcher(text).results()).noneMatch(match -> all.contains(match.group()));
    }
  }

  @Property(seed = "10", tries = 300)
  void piecesOfCasesInAnyOrderGiveLinesThatExist(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 12; i++) {
      String whole = CASES.get(random.nextInt(CASES.size())).text(random);
      int from = random.nextBoolean() ? 0 : random.nextInt(whole.length());
      text.append(whole, from, from + random.nextInt(whole.length() - from + 1));
    }
    long lines = text.toString().lines().count();
    assertThat(new Scanner().scan("a.csv", text.toString().getBytes(UTF_8)).findings())
        .allMatch(finding -> finding.line() >= 1 && finding.line() <= lines);
  }
}
