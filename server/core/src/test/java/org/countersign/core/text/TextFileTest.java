package org.countersign.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  private static final String TEXT = "Objective: Größe, 一覧を分ける 😀\nPaths: **\n";

  @ParameterizedTest
  @CsvSource({
    "UTF-8,false",
    "UTF-8,true",
    "UTF-16LE,false",
    "UTF-16LE,true",
    "UTF-16BE,false",
    "UTF-16BE,true",
    "UTF-32LE,true",
    "UTF-32BE,true"
  })
  void everyEncodingAndLineEndReadsAlike(String charset, boolean mark) {
    for (String lineEnd : new String[] {"\n", "\r\n", "\r"}) {
      String saved = (mark ? "\uFEFF" : "") + TEXT.replace("\n", lineEnd);
      assertThat(TextFile.decode(saved.getBytes(Charset.forName(charset)), "a")).isEqualTo(TEXT);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Größe – 5 €", "café", "für „Fuß“", ""})
  void windows1252IsTheFallback(String text) {
    assertThat(TextFile.decode(text.getBytes(Charset.forName("windows-1252")), "a"))
        .isEqualTo(text);
  }

  @Test
  void damagedUtf8IsRefusedAtItsLineAndNotGarbled() {
    byte[] bytes = "Größe\r\nok\r\nx".getBytes(UTF_8);
    bytes[bytes.length - 1] = (byte) 0xE9;
    assertThatThrownBy(() -> TextFile.decode(bytes, "a.md")).hasMessageStartingWith("a.md:3: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PK\3\4\24\0\6\0\0\0\0", "%PDF-1.7\n", "{\\rtf1\\ansi x}", "\0\0\0\0"})
  void documentsAreNotText(String start) {
    assertThatThrownBy(() -> TextFile.decode(start.getBytes(ISO_8859_1), "a.docx"))
        .hasMessageStartingWith("a.docx: this is not a plain text file.");
  }

  @Property(seed = "1", tries = 100)
  void noiseIsRefused(@ForAll long seed) {
    byte[] noise = new byte[2048];
    new Random(seed).nextBytes(noise);
    assertThatThrownBy(() -> TextFile.decode(noise, "a")).isInstanceOf(Refusal.class);
  }

  @Property(seed = "2", tries = 200)
  void normalisingTwiceChangesNothing(@ForAll String text) {
    String once = TextFile.normalise("\uFEFF\uFEFF" + text + "\r\r\n");
    assertThat(once).doesNotContain("\r").doesNotStartWith("\uFEFF").endsWith("\n\n");
    assertThat(TextFile.normalise(once)).isEqualTo(once);
  }
}
