package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForgeReaderTest {
  private static TeamSpec with(String url, String forge, String more) {
    return Samples.parse(
        """
        name: payments
        repositories:
          - {name: app, url: "%s", credential_secret: GIT, gate: "true", forge: {%s}%s}
        """
            .formatted(url, forge, more));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          gitea,   https://git.example.org/Pay/App.git,      https://git.example.org/api/v1 Pay/App
          forgejo, https://example.org:3000/git/pay/app/,    https://example.org:3000/git/api/v1 pay/app
          gitea,   ssh://git@git.example.org:2222/pay/app,   https://git.example.org/api/v1 pay/app
          github,  git@github.com:pay/app.git,               https://api.github.com pay/app
          github,  https://git.example.org/pay/app,          https://git.example.org/api/v3 pay/app
          gitlab,  git@git.example.org:1/inner/app.git,      https://git.example.org/api/v4 1/inner/app
          """)
  void theApiAndTheProjectFollowFromTheUrl(String kind, String url, String place) {
    TeamSpec team = with(url, "kind: %s, token_secret: API".formatted(kind), "");
    assertThat(team.repository("app").forge().place()).isEqualTo(place);
    assertThat(team.gitSecrets()).containsExactly("API", "GIT");
    assertThat(Json.read(Json.write(team), TeamSpec.class)).isEqualTo(team);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /srv/app                  | kind: gitea                              | ''                  | leads to the forge
          https://example.org/app   | kind: gitea                              | ''                  | OWNER/NAME
          https://example.org/a/b   | kind: gitea, project: ../admin           | ''                  | OWNER/NAME
          git@example.org:a/b       | kind: gitea                              | ''                  | token_secret
          https://example.org/a/b   | kind: github, merge_method: fast-forward | ''                  | not a method
          https://example.org/a/b   | kind: gitea                              | ', deliver: branch' | with a forge
          """)
  void whatCannotWorkIsRefused(String url, String forge, String more, String reason) {
    assertThatThrownBy(() -> with(url, forge, more))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
  }

  @Test
  void anotherApiIsAWideningAndNeedsAPermit() {
    String url = "https://example.org/a/b";
    TeamSpec inside = with(url, "kind: gitea, api_url: 'https://localhost:3000/api/v1'", "");
    assertThat(Widening.between(with(url, "kind: gitea", ""), inside))
        .singleElement()
        .asString()
        .contains("api_url");
    assertThat(Destinations.of(inside)).contains("localhost:3000");
  }
}
