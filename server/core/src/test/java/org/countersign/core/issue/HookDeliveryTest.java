package org.countersign.core.issue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.countersign.core.Sha256;
import org.countersign.core.team.ForgeSpec.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookDeliveryTest {
  private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
  private static final String WORDS = "plum and quince";
  private static final String BODY = "{\"repository\":{\"full_name\":\"NorthWorks/Äpp\"}}";

  // Both are what Python's hmac gives for this body.
  private static final String HEX =
      "7720ba4084f53c6ede9d678ce140f9b4036dd1b33f33d49b5ca916945adedabc";
  private static final String STANDARD = "v1,6mk4nNzA2L8D+fnCt01tSupIYB6IQjILg/acojjNmhY=";

  private static HookDelivery delivery(String body, Map<String, String> headers) {
    return new HookDelivery(headers::get, body.getBytes(UTF_8));
  }

  @ParameterizedTest
  @CsvSource({
    "GITHUB, X-Hub-Signature-256, sha256=" + HEX,
    "GITEA, X-Gitea-Signature, " + HEX,
    "FORGEJO, X-Forgejo-Signature, " + HEX,
    "GITLAB, X-Gitlab-Token, " + WORDS
  })
  void onlyTheKindsOwnProofOfTheSecretCounts(Kind kind, String header, String proof) {
    HookDelivery good = delivery(BODY, Map.of(header, proof));

    assertThat(good.isFrom(kind, WORDS, NOW)).isTrue();
    assertThat(good.isFrom(kind, WORDS + "s", NOW)).isFalse();
    assertThat(good.isFrom(kind == Kind.GITHUB ? Kind.GITLAB : Kind.GITHUB, WORDS, NOW)).isFalse();
    assertThat(delivery(BODY, Map.of(header, proof.substring(0, 9))).isFrom(kind, WORDS, NOW))
        .isFalse();
    assertThat(delivery(BODY, Map.of()).isFrom(kind, WORDS, NOW)).isFalse();
    assertThat(delivery(BODY, Map.of()).isFrom(kind, "", NOW)).isFalse();
    // A token vouches for no body.
    assertThat(delivery(BODY + " ", Map.of(header, proof)).isFrom(kind, WORDS, NOW))
        .isEqualTo(kind == Kind.GITLAB);
  }

  @Test
  void gitLabsSigningTokenCoversTheBodyAndTheTimeAndIsNoPlainToken() {
    String secret = "whsec_" + Base64.getEncoder().encodeToString(Sha256.of(WORDS.getBytes(UTF_8)));
    Map<String, String> headers =
        Map.of(
            "webhook-id",
            "one",
            "webhook-timestamp",
            "1800000000",
            "webhook-signature",
            "v1,AAAA " + STANDARD);

    assertThat(delivery(BODY, headers).isFrom(Kind.GITLAB, secret, NOW.plusSeconds(300))).isTrue();
    assertThat(delivery(BODY, headers).isFrom(Kind.GITLAB, secret, NOW.plusSeconds(301))).isFalse();
    assertThat(delivery(BODY, headers).isFrom(Kind.GITLAB, secret, NOW.minusSeconds(301)))
        .isFalse();
    assertThat(delivery(BODY + " ", headers).isFrom(Kind.GITLAB, secret, NOW)).isFalse();
    assertThat(delivery(BODY, headers).isFrom(Kind.GITLAB, "whsec_", NOW)).isFalse();
    assertThat(delivery(BODY, Map.of("X-Gitlab-Token", secret)).isFrom(Kind.GITLAB, secret, NOW))
        .isFalse();
  }

  @Test
  void theRepositoryIsReadFromJsonOrAFormAndNothingElseThrows() {
    for (String body : List.of(BODY, "payload=" + URLEncoder.encode(BODY, UTF_8))) {
      assertThat(delivery(body, Map.of()).about(Kind.GITHUB).project()).isEqualTo("NorthWorks/Äpp");
    }
    for (String body :
        List.of(
            "",
            "[",
            "null",
            "payload=%",
            "[".repeat(9999),
            "{\"repository\":{\"full_name\":{}}}")) {
      assertThat(delivery(body, Map.of()).about(Kind.GITHUB).project()).isEmpty();
    }
    String request = "{\"object_kind\":\"merge_request\",\"object_attributes\":{\"iid\":3}}";
    assertThat(delivery(request, Map.of()).about(Kind.GITLAB))
        .isEqualTo(new HookDelivery.About("", false, 3));
    assertThat(delivery("", Map.of("X-GitHub-Event", "<b>")).event(Kind.GITHUB)).isEqualTo("?");
  }
}
