package org.countersign.core.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.peer.Cards.NOW;
import static org.countersign.core.peer.Cards.refuses;

import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.envelope.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsFormTest {
  private static final PeerTerms STRICT =
      over(
          TermsForm.defaults(Dialect.COUNTERSIGN, NOW),
          "{'kinds': ['brief'], 'witness': false, 'way': 'mailbox', 'address': 'git@example.org:box.git'}");

  private static TermsForm form(String json) {
    return Json.read(json.replace('\'', '"'), TermsForm.class);
  }

  private static PeerTerms over(PeerTerms before, String json) {
    return form(json).over(before, Dialect.COUNTERSIGN, null, NOW);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'kinds': ['answer']}                          | kinds
          {'data_class': 'confidential'}                 | data_class
          {'per_hour': 121}                              | per_hour
          {'expires': '366d'}                            | expires_at
          {'address': 'git@example.net:box.git'}         | address
          {'credential_secret': 'BOX'}                   | credential_secret
          {'encrypted': false}                           | encrypted
          {'witness': true}                              | witness
          """)
  void eachLooserTermIsNamed(String json, String member) {
    PeerTerms looser = over(STRICT, json);
    assertThat(looser.looserThan(STRICT)).containsExactly(member);
    assertThat(looser.differencesFrom(STRICT))
        .singleElement()
        .asString()
        .startsWith("! ")
        .contains(member);
  }

  @Test
  void tighterTermsAreNotLooser() {
    PeerTerms tighter =
        over(
            STRICT,
            "{'kinds': [], 'data_class': 'public', 'per_hour': 1, 'expires': '1d', 'way': 'hand'}");
    assertThat(tighter.looserThan(STRICT)).isEmpty();
    assertThat(tighter.route()).isEqualTo(PeerRoute.BY_HAND);
    assertThat(over(STRICT, "{}")).isEqualTo(STRICT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'kinds': ['rotation']}                        | terms-invalid
          {'per_hour': 0}                                | terms-invalid
          {'expires': '2020-01-01'}                      | terms-invalid
          {'expires': '999w'}                            | terms-invalid
          {'way': 'https'}                               | terms-invalid
          {'way': 'hand', 'address': 'https://a.example'} | terms-invalid
          {'credential_secret': 'not a name'}            | terms-invalid
          {'address': '/srv/box.git'}                    | bad-url
          {'address': 'file:///srv/box.git'}             | bad-url
          {'address': 'https://me@example.org/box.git'}  | credentials-in-url
          {'way': 'https', 'address': 'ssh://example.org/a'} | bad-url
          {'host_key': 'none'}                           | bad-value
          """)
  void badTermsAreRefused(String json, String code) {
    refuses(code, () -> over(STRICT, json));
  }

  @Test
  void aTokenIsNotTakenForTheNameOfItsSecret() {
    String token = "gh" + "p_" + "Zk3Qw8Rt5Yu2Io9Pa6" + "Sd1Fg4Hj7Kl0XcVbNm";
    refuses("terms-invalid", () -> over(STRICT, "{'credential_secret': '%s'}".formatted(token)));
  }

  @Test
  void woufGetsNothingThatItCannotRead() {
    PeerTerms wouf = TermsForm.defaults(Dialect.WOUF, NOW);
    for (String json :
        List.of(
            "{'encrypted': true}",
            "{'witness': true}",
            "{'way': 'https', 'address': 'https://example.org/in'}")) {
      refuses("terms-invalid", () -> form(json).over(wouf, Dialect.WOUF, null, NOW));
    }
  }
}
