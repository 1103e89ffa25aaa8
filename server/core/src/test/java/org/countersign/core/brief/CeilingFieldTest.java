package org.countersign.core.brief;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CeilingFieldTest {
  private static Brief brief(String ceiling) {
    return Briefs.parse(
        "Paths: **\n" + ceiling.replace('¶', '\n') + "\nObjective: Page it.", "b.md");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sandbox ceiling:¶- network: none¶- deny_read: **/*.pem, keys/¶- storage: none",
        "## Sandbox Ceiling¶¶Network: []¶Deny read: [`**/*.pem`, keys/**] <!-- why -->¶storage: None",
        "Sandbox ceiling: network: none¶```¶deny_read: \"**/*.pem\", keys/¶storage: none¶```"
      })
  void eachSpellingReadsAlike(String text) {
    assertThat(Json.write(brief(text).ceiling()))
        .isEqualTo("{\"network\":[],\"deny_read\":[\"**/*.pem\",\"keys/**\"],\"storage\":0}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Sandbox ceiling:                                  | b.md:2: the sandbox ceiling is empty
          Sandbox ceiling:¶- no network please              | b.md:3: "- no network please" is not a key
          Sandbox ceiling:¶- network:                       | b.md:3
          Sandbox ceiling:¶- netwrok: none                  | b.md:3: a ceiling has no key
          Sandbox ceiling:¶- read: a¶- read: b              | b.md:4: the key
          Sandbox ceiling:¶- web_search: maybe              | b.md:3: web_search cannot be
          Sandbox celing:¶- network: none                   | Sandbox ceiling
          """)
  void whatIsUnclearIsRefused(String text, String words) {
    assertThatThrownBy(() -> brief(text)).isInstanceOf(Refusal.class).hasMessageContaining(words);
  }
}
