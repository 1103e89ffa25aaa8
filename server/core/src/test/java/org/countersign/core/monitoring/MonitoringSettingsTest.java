package org.countersign.core.monitoring;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitoringSettingsTest {
  private static final String SECRET = "Bearer plum-7741-river";
  private static final String ALL =
      """
      metrics_listen=0.0.0.0:9464
      metrics_token_file=secret
      log_format=json

      # Its path is the usual one.
      otlp_url=http://collector.test:4318
      siem_url=https://siem.test/in?key=plum
      siem_authorization_file=secret
      """;

  @Test
  void withoutTheFileEverythingIsOff() {
    assertThat(read(null)).isEqualTo(MonitoringSettings.OFF);
  }

  @Test
  void itReadsAlikeInEachEncodingAndShowsNoSecret() {
    MonitoringSettings settings = read(ALL.getBytes(UTF_8));

    assertThat(settings.describe())
        .isEqualTo(
            "metrics: 0.0.0.0:9464; logs: json; traces: http://collector.test:4318; SIEM: https://siem.test:443");
    assertThat(settings.toString()).doesNotContain("plum");
    assertThat(settings.traces().url()).hasPath("/v1/traces");
    assertThat(settings.siem().authorization()).isEqualTo(SECRET);
    assertThat(read(ALL.replace("\n", "\r\n").getBytes(UTF_16))).isEqualTo(settings);
    assertThat(read(("\uFEFF" + ALL).getBytes(UTF_8))).isEqualTo(settings);
  }

  @Test
  void syslogHasItsUsualPort() {
    assertThat(read("siem_url=tls://siem.test".getBytes(UTF_8)).siem())
        .hasToString("tls://siem.test:6514");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "metrics_listen=0.0.0.0:9464 | need a token",
        "metrics_listen=10.0.0.5:9464;metrics_token_file=short | need a token",
        "metrics_listen=127.0.0.1:70000 | not an IPv4 address",
        "metrics_token_file=secret | of no use without metrics_listen",
        "log_format=xml | text or json",
        "otlp_url=tls://collector.test | not an http",
        "otlp_url=http://collector.test;otlp_authorization_file=secret | unencrypted",
        "siem_url=http://siem.test/plum | unencrypted",
        "siem_url=udp://siem.test:514 | not the address of a SIEM",
        "siem_url=https://user:plum@siem.test | not the address of a SIEM",
        "siem_url=tls://siem.test;siem_authorization_file=secret | takes no authorization",
        "siem_url=https://siem.test;siem_authorization_file=gone | gone cannot be read",
        "siem_url=tls://a.test;siem_url=tls://b.test | set twice"
      })
  void aBadLineIsNamedAndNotQuoted(String lines, String words) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n').getBytes(UTF_8)))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("monitoring.conf", words)
        .hasMessageNotContaining("plum");
  }

  @Property(tries = 300, seed = "44")
  void anyAddressIsTakenOrRefused(@ForAll("lines") String line) {
    try {
      assertThat(read(line.getBytes(UTF_8))).isNotEqualTo(MonitoringSettings.OFF);
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isEqualTo("bad-monitoring-setting");
    }
  }

  @Provide
  Arbitrary<String> lines() {
    return Arbitraries.of(
            "siem_url=tls://",
            "siem_url=https://",
            "otlp_url=http://",
            "otlp_url=",
            "metrics_listen=127.")
        .flatMap(start ->
            Arbitraries.strings().withChars("a019.:/[]@?#%_- ").ofMaxLength(14).map(start::concat));
  }

  private static MonitoringSettings read(byte[] file) {
    return MonitoringSettings.of(
        new Home(Path.of("/home")),
        path ->
            Optional.ofNullable(
                    switch (path.getFileName().toString()) {
                      case "monitoring.conf" -> file;
                      case "secret" -> (SECRET + "\r\n").getBytes(UTF_8);
                      case "short" -> "plum".getBytes(UTF_8);
                      default -> null;
                    })
                .orElseThrow(() -> new NoSuchFileException(path.toString())));
  }
}
