package org.countersign.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PrintableTest {
  @Test
  void whatDrivesATerminalOrHidesTextIsSpeltOut() {
    assertThat(Printable.of("\033[2J\r\177\u009b\u202Eab\u2066\u2028\uD800"))
        .isEqualTo("\\x1b[2J\\r\\x7f\\x9b\\u202eab\\u2066\\u2028\\ud800");
    assertThat(Printable.of(Character.toString(0xE0041))).isEqualTo("\\U000e0041");
  }

  @Test
  void ordinaryTextStays() {
    String text = "Größe\tשלום\n👩\u200D💻 C:\\temp <b>";
    assertThat(Printable.of(text)).isEqualTo(text);
  }

  @Test
  void aLineHasNoBreaks() {
    assertThat(Printable.line("a\nb\tc\u0085")).isEqualTo("a\\nb\\tc\\x85");
  }

  @Test
  void storableChangesOnlyWhatTheDatabaseRefuses() {
    assertThat(Printable.storable("\0\033\r\uDC00😀")).isEqualTo("\\x00\033\r\\udc00😀");
  }

  @Test
  void noCharLeavesAControlOrBrokenText() {
    StringBuilder all = new StringBuilder();
    IntStream.rangeClosed(0, 0xFFFF).forEach(c -> all.append((char) c).append(' '));
    String line = Printable.line(all.toString());
    assertThat(line.chars().filter(Character::isISOControl).count()).isZero();
    assertThat(new String(line.getBytes(UTF_8), UTF_8)).isEqualTo(line);
  }

  @Test
  void aClipFitsMarksTheCutAndKeepsPairsWhole() {
    String text = "a😀😀b😀";
    for (int max = 1; max < text.length(); max++) {
      String clipped = Printable.clip(text, max);
      assertThat(clipped).hasSizeBetween(max - 1, max).endsWith("…");
      assertThat(Printable.storable(clipped)).isEqualTo(clipped);
    }
    assertThat(Printable.clip(text, text.length())).isEqualTo(text);
    assertThat(Printable.clip(text, 0)).isEmpty();
  }
}
