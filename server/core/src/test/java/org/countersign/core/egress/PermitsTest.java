package org.countersign.core.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Deny;
import org.countersign.core.team.Destinations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PermitsTest {
  private static final Permits PERMITS =
      Permits.of(
          List.of(
              "nexus.test:443",
              "10.0.0.5:8081",
              "localhost:8081",
              "plain.test",
              "*.wild.test:443",
              "/opt/jdk"));

  @ParameterizedTest
  @CsvSource({
    "nexus.test, nexus.test:443, true",
    "NEXUS.test.:443, nexus.test:443, true",
    "10.0.0.5:8081, 10.0.0.5:8081, true",
    "127.0.0.1:8081, localhost:8081, true",
    "nexus.test, nexus.test:80, false",
    "other.test:443, other.test:443, false",
    "other.test:443, nexus.test:443, false",
    "plain.test:443, plain.test:443, false",
    "*.test, nexus.test:443, false",
    "a.wild.test:443, a.wild.test:443, false",
    "10.0.0.5:8082, 10.0.0.5:8082, false",
    "0xa.5:8081, 10.0.0.5:8081, false",
    "localhost:8082, localhost:8082, false"
  })
  void anInternalHostMustBeListedExactlyAndPermitted(String listed, String asked, boolean allowed) {
    assertThat(
            EgressRules.of(List.of(listed), PERMITS).decide(target(asked), answering("10.0.0.9")))
        .isInstanceOf(allowed ? Allow.class : Deny.class);
  }

  @Test
  void onlyAPermittedPortIsRelayed() {
    assertThat(EgressRules.of(List.of("localhost:8081", "localhost:8082"), PERMITS).loopbackPorts())
        .containsExactly(8081);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.9",
        "127.0.0.1",
        "169.254.169.254",
        "::ffff:10.0.0.9",
        "fd00::1",
        "0.0.0.0"
      })
  void aServiceThatResolvesInsideNeedsItsPermit(String address) {
    assertThat(EgressRules.decideService(target("gpu.test:8000"), false, answering(address), null))
        .isInstanceOfSatisfying(
            Deny.class,
            deny -> assertThat(deny.cause()).isEqualTo(EgressDecision.Cause.INTERNAL_ADDRESS));
  }

  @Test
  void aServiceWithoutAPermitIsDialledAtItsPublicAddressesAlone() {
    assertThat(
            EgressRules.decideService(
                target("api.test:443"), false, answering("10.0.0.9", "203.0.113.7"), null))
        .isInstanceOfSatisfying(
            Allow.class,
            allow ->
                assertThat(allow.checked())
                    .containsExactly(
                        new InetSocketAddress(InetAddress.ofLiteral("203.0.113.7"), 443)));
  }

  @Test
  void aNameWithoutAPermitIsNeverLeftToTheProxy() {
    UpstreamProxy proxy = new UpstreamProxy(target("proxy.test:3128"), "", "", List.of());

    assertThat(
            EgressRules.decideService(target("api.test:443"), false, answering(), proxy).reason())
        .contains("countersign permit add");
    assertThat(
            EgressRules.decideService(
                target("api.test:443"), false, answering("203.0.113.7"), proxy))
        .isInstanceOfSatisfying(
            Allow.class,
            allow -> assertThat(allow.askProxyFor()).containsExactly(target("203.0.113.7:443")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://127.0.0.1:9/r",
        "http://2130706433/r",
        "http://0x7f.1/r",
        "http://0177.0.0.1/r",
        "https://[::1]/r",
        "https://[::ffff:a00:5]/r",
        "https://[64:ff9b::a00:5]/r",
        "https://LOCALHOST./r",
        "https://a.localhost/r",
        "http://metadata.google.internal/r",
        "ssh://git@10.0.0.5/r",
        "git@10.0.0.5:r.git",
        "git@[fd00::1]:r.git",
        "10.0.0.5:8081"
      })
  void aRepositoryShowsAnInternalAddressInEverySpelling(String url) {
    assertThat(PERMITS.lacks(Destinations.ofRemote(url).orElseThrow().toString())).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "/opt/jdk, false",
    "/opt/jdk/lib, true",
    "/opt, true",
    "/opt/jdk2, true",
    "repo.test, false",
    "*.localhost, true",
    "10.0.0.5, true",
    "10.0.0.5:8081, false"
  })
  void aPermitIsExact(String entry, boolean lacking) {
    assertThat(PERMITS.lacks(entry)).isEqualTo(lacking);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "nexus.test",
        "*.corp.test:443",
        "10.0.0.0/8",
        "0x7f.1:80",
        "https://u:pw@x.test",
        "opt/jdk",
        "/a\nb"
      })
  void whatIsNotOneServiceOrFolderIsNoPermit(String typed) {
    assertThatThrownBy(() -> Permits.newEntry(typed))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo("bad-permit"))
        .hasMessageNotContaining("pw@");
  }

  @Test
  void aPermitHasOneSpelling() {
    assertThat(Permits.newEntry(" Nexus.Test.:443\r\n")).isEqualTo("nexus.test:443");
    assertThat(Permits.newEntry("/opt//x/../jdk/")).isEqualTo("/opt/jdk");
  }

  private static Target target(String authority) {
    return Target.parse(authority, 443).orElseThrow();
  }

  private static Resolver answering(String... addresses) {
    return _ -> Stream.of(addresses).map(InetAddress::ofLiteral).toList();
  }
}
