package org.countersign.console.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTailTest {
  private final LogTail log = new LogTail("Look elsewhere.");

  @Test
  void showsAShortLogWhole() {
    log.append("one\r\n");
    log.append("two\n");

    assertThat(shown()).isEqualTo("one\ntwo\n");
    assertThat(log.getComponentAt(0).isVisible()).isFalse();
  }

  @Test
  void dropsColoursAndSpellsOutOtherTerminalCodes() {
    log.append("\033[1;31merror\033[m\033[2J");

    assertThat(shown()).isEqualTo("error\\x1b[2J");
  }

  @ParameterizedTest
  @ValueSource(ints = {700, 59_999, 200_000})
  void keepsTheEndOfAFloodAndSaysSo(int pieceLength) {
    for (int written = 0; written < 300_000; written += pieceLength) {
      log.append("x".repeat(pieceLength));
    }
    log.append("the end");

    assertThat(shown()).hasSize(LogTail.KEPT_CHARACTERS).endsWith("xthe end");
    assertThat(log.getComponentAt(0).isVisible()).isTrue();
  }

  private String shown() {
    return log.getComponentAt(1).getElement().getTextRecursively();
  }
}
