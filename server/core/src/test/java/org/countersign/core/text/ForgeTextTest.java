package org.countersign.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "@person",
        "@org/team",
        "#12",
        "!12",
        "org/app#12",
        "GH-12",
        "PAY-12",
        "https://git.example.org/org/app/issues/12",
        "[skip ci]",
        "[CI skip]",
        "/merge"
      })
  void noReferenceStaysWhole(String reference) {
    assertThat(ForgeText.line(reference)).doesNotContain(reference);
    assertThat(ForgeText.block("Fixes\n" + reference, 100)).doesNotContain(reference);
    assertThat(ForgeText.block(reference, 100).replace("\u2060", "")).contains(reference);
  }

  @Test
  void plainWordsStayAsTheyAre() {
    String text = "Fix the well-known a/b case in C# [docs], please!";
    assertThat(ForgeText.line(text)).isEqualTo(text);
  }

  @Property(tries = 300, seed = "10")
  void nothingLeavesTheBlock(
      @ForAll @Chars({'`', '\n', '\r', ' ', '<', '@', '#', '1', 'a', '~'}) @StringLength(max = 60)
          String text) {
    String block = ForgeText.block(text, 40);
    assertThat(block).startsWith("```text\n").endsWith("\n```\n");
    assertThat(block.substring(8, block.length() - 5))
        .hasSizeLessThanOrEqualTo(40)
        .doesNotContain("```", "@a", "#1", "\r");
  }
}
