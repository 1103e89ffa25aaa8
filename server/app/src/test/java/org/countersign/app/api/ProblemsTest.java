package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.language.Catalogue;
import org.junit.jupiter.api.Test;

class ProblemsTest {
  @Test
  void theSentencesAreTranslatedAndTheCodeIsNot() {
    Catalogue german =
        new Catalogue(
            Locale.GERMANY,
            Map.of(
                "There is no team named {0}.",
                "Es gibt kein Team namens {0}.", "Ask an admin.", "Fragen Sie einen Admin."));
    Refusal refusal =
        Refusal.notFound("team-unknown", "There is no team named 'tax'.", "Ask an admin.");

    String body = new String(Problems.body(404, refusal, german), UTF_8);

    assertThat(Json.read(body, Problems.Problem.class))
        .isEqualTo(
            new Problems.Problem(
                404,
                "not-found",
                "team-unknown",
                "Es gibt kein Team namens 'tax'.",
                "Fragen Sie einen Admin.",
                "Es gibt kein Team namens 'tax'. Fragen Sie einen Admin."));
  }
}
