package org.countersign.core.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSettingsTest {
  private static final String OIDC =
      """
      public_url = https://tools.example.org/countersign/
      oidc_issuer = https://id.example.org/realms/a
      oidc_client_secret = plum=77
      """;

  @Test
  void readsAFileAsWindowsSavesIt() {
    String text =
        "\uFEFF# Ours\n"
            + OIDC
            + "listen=10.0.0.5\noidc_group = CN=Leads,OU=IT -> Tax/payments/lead\n";

    ServerSettings settings =
        ServerSettings.of(
            new Home(Path.of("/home")),
            _ -> text.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16LE));

    assertThat(settings.subPath()).isEqualTo("/countersign");
    assertThat(settings.listen()).isEqualTo("10.0.0.5");
    assertThat(settings.oidc().clientSecret()).isEqualTo("plum=77");
    assertThat(settings.oidc().seatsOf(List.of("CN=Leads,OU=IT")))
        .containsExactly(new Seat("tax", "payments", "lead"));
    assertThat(settings.toString()).doesNotContain("plum");
  }

  @Test
  void withoutSettingsItStaysOnLoopback() {
    assertThat(ServerSettings.parse("public_url=https://tools.example.org", "server.conf").listen())
        .isEqualTo("127.0.0.1");
  }

  @Test
  void onlyGroupsUnderThePrefixAreSeatsByTheirName() {
    List<String> groups =
        List.of(
            "/countersign/operator",
            "/countersign/tax",
            "/countersign/tax/auditor",
            "/countersign/tax/operator",
            "/countersign/operator/admin",
            "/countersign/tax/payments",
            "/other/countersign/tax/admin",
            "tax/admin",
            "/countersign/\u212Aiosk/admin");

    assertThat(ServerSettings.parse(OIDC, "server.conf").oidc().seatsOf(groups))
        .containsExactlyInAnyOrder(
            new Seat("default", null, "operator"),
            new Seat("tax", null, null),
            new Seat("tax", null, "auditor"));
    assertThat(
            ServerSettings.parse(OIDC + "oidc_group_prefix=none", "server.conf")
                .oidc()
                .seatsOf(groups))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "listen=example.org",
        "listen=10.0.0.256",
        "requests_per_minute=0",
        "invitations=no",
        "oidc_scopes=profile",
        "oidc_audience=countersign",
        "oidc_group=leads",
        "oidc_group=leads -> tax/boss",
        "oidc_client_secret=plum=78",
        "oidc_client_secrt=plum",
        "plum",
        "oidc_client_id="
      })
  void namesTheLineThatIsWrongAndNeverTheSecret(String line) {
    assertThatThrownBy(() -> ServerSettings.parse(OIDC + line, "server.conf"))
        .hasMessageStartingWith("server.conf:4: ")
        .hasMessageNotContaining("plum");
  }

  @Test
  void refusesAddressesThatCannotWork() {
    for (String wrong :
        List.of(
            OIDC.replace("https://id", "http://id"),
            OIDC.replace("https://id", "http://127.0.0.1.id"),
            OIDC.replace("https://id", "http://localhost@id"),
            OIDC.replace("https://tools", "tools"),
            OIDC.replace("/countersign/", "/../a"),
            OIDC.replace("public_url", "#"))) {
      assertThatThrownBy(() -> ServerSettings.parse(wrong, "server.conf"))
          .as(wrong)
          .isInstanceOf(Refusal.class);
    }
  }

  @Property(tries = 300, seed = "5")
  void anyDamageIsReadOrRefused(@ForAll int at, @ForAll @StringLength(max = 4) String noise) {
    StringBuilder text = new StringBuilder(OIDC + "oidc_group=a -> tax/admin\nlisten=10.0.0.5");
    text.insert(Math.floorMod(at, text.length()), noise);
    try {
      assertThat(ServerSettings.parse(text.toString(), "server.conf").describe()).startsWith("on ");
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isEqualTo("bad-server-setting");
    }
  }

  @Test
  void quotesAndCommentsDoNotBecomePartOfTheSecret() {
    for (String secret : List.of("\"plum\"", "plum # from Keycloak")) {
      assertThatThrownBy(() -> ServerSettings.parse("oidc_client_secret=" + secret, "server.conf"))
          .hasMessageContaining("has quotes, or a comment")
          .hasMessageNotContaining("plum");
    }
  }
}
