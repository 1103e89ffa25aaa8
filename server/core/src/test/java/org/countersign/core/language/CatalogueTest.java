package org.countersign.core.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
  private static final Map<String, String> GERMAN =
      Map.of(
          "Remove it.", "Entfernen Sie es.",
          "The bot {0} has only a {1} model.", "Nur ein Modell der Stufe {1} hat der Bot {0}.",
          "The gate was red again: {0}", "Das Gate war wieder rot: {0}",
          "cannot be {0}", "darf nicht {0} sein",
          "the brief has no objective.", "dem Auftrag fehlt das Ziel.",
          "The {0}", "Die {0}",
          "{0} bytes sent", "{0} Bytes gesendet");
  private final Catalogue german = new Catalogue(Locale.GERMANY, GERMAN);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          The bot coder has only a light model. Remove it.  | Nur ein Modell der Stufe light hat der Bot coder. Entfernen Sie es.
          The gate was red again: Remove it.                | Das Gate war wieder rot: Entfernen Sie es.
          The gate was red again: 3 tests $1 {0} failed     | Das Gate war wieder rot: 3 tests $1 {0} failed
          t.yaml:3: tier cannot be 'Remove it'.             | t.yaml:3: tier darf nicht 'Remove it' sein.
          The brief has no objective.                       | Dem Auftrag fehlt das Ziel.
          The tests are flaky. Remove it.                   | The tests are flaky. Entfernen Sie es.
          1,234,567 bytes sent                              | 1.234.567 Bytes gesendet
          """)
  void retellsWhatItKnowsAndLeavesTheRest(String english, String told) {
    assertThat(german.retell(english)).isEqualTo(told);
  }

  @Test
  void valuesAreNeverTranslatedAndFiguresAreLocal() {
    assertThat(
            german.say(
                "The bot %s has only a %s model. Remove it. %s left.",
                "Remove it.", "{0} $1", new BigDecimal("1234.50")))
        .isEqualTo(
            "Nur ein Modell der Stufe {0} $1 hat der Bot Remove it.. Entfernen Sie es. 1.234,50 left.");
    assertThat(german.in(Locale.of("de", "CH")).number(new BigDecimal("1234.50")))
        .matches("1.234\\.50");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rm, it-CH;q=0.5, fr;q=0.8 | fr",
        "de-CH | de-CH",
        "de;q=0, ja | en-GB",
        "* | en-GB",
        ";;= | en-GB",
        "- | en-GB"
      })
  void theBrowsersFirstKnownLanguageCounts(String header, String tag) {
    assertThat(Language.preferredIn(header).toLanguageTag()).isEqualTo(tag);
  }

  @Property(tries = 500, seed = "20261225")
  void aCatalogueThatChangesNothingLosesNothing(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> parts =
        List.of(
            "The ",
            "bot ",
            " has only a ",
            " model.",
            "Remove it.",
            ". ",
            "\n",
            " ",
            ": ",
            "{0}",
            "{7}",
            "%s",
            "$",
            "\\",
            "'",
            "cannot be ",
            "x",
            ".",
            Template.GAP);
    String text =
        Stream.generate(() -> parts.get(random.nextInt(parts.size())))
            .limit(random.nextInt(14))
            .collect(joining());
    Catalogue same =
        new Catalogue(
            Locale.UK, GERMAN.keySet().stream().collect(Collectors.toMap(key -> key, key -> key)));

    assertThat(same.retell(text)).isEqualTo(text);
    assertThat(same.say("The bot %s has only a %s model.", text, 1))
        .isEqualTo("The bot " + text + " has only a 1 model.");
  }
}
