package org.countersign.app.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.file.FilePreview.Kind;
import org.junit.jupiter.api.Test;

class PreviewsTest {
  private static final String OWN_TAG =
      "</?(p|h[3-6]|ul|ol|li|em|strong|code|pre|blockquote|table|thead|tbody|tr|th|td|br|hr)( (?:start|value)=\"\\d+\"| align=\"\\w+\"| /)?>";

  @Test
  void markdownShowsAllThatItSaysAndLoadsNothing() {
    String html =
        html(
            """
            # Notice

            <script>alert(1)</script> <!-- unseen -->

            **See** [here](https://example.org/a "a title") ![logo](https://example.org/b.png) &#x202E;

            [spare]: https://example.org/c
            """);

    assertThat(html)
        .contains(
            "<h3>Notice</h3>",
            "&lt;script&gt;",
            "unseen",
            "<strong>See</strong>",
            "here (https://example.org/a a title)",
            "logo (https://example.org/b.png)",
            "[spare]: https://example.org/c",
            "\\u202e")
        .doesNotContain("<a", "<img", "<script");
    assertThat(html("1. Mai\n15. Juni")).contains("<li value=\"15\">Juni");
  }

  @Test
  void markdownThatWouldHideWordsOrNestsWithoutEndIsShownAsText() {
    assertThat(html("| a |\n|---|\n| b |")).contains("<td>b</td>");
    for (String text :
        List.of(
            "| a |\n|---|\n| b | unseen |",
            "| a |\n|---|\n| b | 500 |",
            "*".repeat(40_000) + "a" + "*".repeat(40_000),
            "> ".repeat(20_000))) {
      assertThat(Previews.of("a.md", text.getBytes(UTF_8)).kind()).isEqualTo(Kind.TEXT);
    }
  }

  @Property(tries = 300, seed = "27")
  void noTextBringsMarkupOfItsOwn(@ForAll("markup") String text) {
    assertThat(Markdown.html(text).orElse("").replaceAll(OWN_TAG, "")).doesNotContain("<", ">");
  }

  @Provide
  Arbitrary<String> markup() {
    return Arbitraries.of(
            "<b onclick=x>",
            "<",
            ">",
            "[",
            "](",
            ")",
            "![",
            "]: ",
            "\"",
            "`",
            "```",
            "\n",
            "\n\n",
            "|",
            "|-|",
            "*",
            "1. ",
            "# ",
            "a",
            "&lt;",
            "<http://a.test>",
            "    ")
        .list()
        .ofMaxSize(25)
        .map(parts -> String.join("", parts));
  }

  @Test
  void aTableReadsAlikeHoweverASpreadsheetSavedIt() {
    for (Charset charset : List.of(UTF_8, UTF_16, UTF_16LE, ISO_8859_1)) {
      for (String separator : List.of(";", ",", "\t")) {
        String text =
            "\r\nName|\"Betrag, brutto\"\r\n\r\nMüller|\"1,50\"\r\n".replace("|", separator);
        assertThat(Previews.of("Liste.CSV", text.getBytes(charset)).rows())
            .containsExactly(List.of("Name", "Betrag, brutto"), List.of("Müller", "1,50"));
      }
    }
    assertThat(Previews.of("a.csv", "a,\"b".getBytes(UTF_8)).kind()).isEqualTo(Kind.TEXT);
  }

  @Test
  void theContentDecidesAndNotTheName() {
    assertThat(Previews.of("a.txt", "\u0089PNG\r\n\u001a\n".getBytes(ISO_8859_1)).image())
        .startsWith("data:image/png;base64,");
    assertThat(Previews.of("a.png", "<svg onload='x'/>".getBytes(UTF_8)).kind())
        .isEqualTo(Kind.TEXT);
    assertThat(Previews.of("a.md", "%PDF-1.7".getBytes(UTF_8)).kind()).isEqualTo(Kind.DOWNLOAD);
    assertThat(Previews.of("a.txt", " ".repeat(Previews.LARGEST + 1).getBytes(UTF_8)).kind())
        .isEqualTo(Kind.DOWNLOAD);
    assertThat(Previews.of("a.txt", "a".repeat(Previews.LONGEST_TEXT + 1).getBytes(UTF_8)).cut())
        .isTrue();
  }

  private static String html(String text) {
    return Previews.of("a.md", text.getBytes(UTF_8)).html();
  }
}
