package org.countersign.core.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Cause;
import org.countersign.core.egress.EgressDecision.Deny;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EgressRulesTest {
  private static final Resolver NEVER =
      name -> {
        throw new AssertionError("Looked up " + name);
      };

  @Test
  void aListedHostIsDialledAtTheAddressThatWasChecked() {
    assertThat(decide("repo.test", "repo.test:443", answering("10.0.0.1", "203.0.113.9")))
        .isEqualTo(
            new Allow(
                List.of(at("203.0.113.9", 443)),
                List.of(),
                "repo.test:443 is allowed by the rule repo.test."));
  }

  @ParameterizedTest
  @CsvSource({
    "docs.test, www.docs.test:443, as *.docs.test would, add www.docs.test to",
    "*.docs.test, docs.test:443, covers only subdomains, add docs.test to",
    "docs.test, docs.test:22, only ports 80 and 443, add docs.test:22 to",
    "docs.test, files.test:443, is not on the list, add files.test to",
  })
  void anUnlistedNameIsNotLookedUpAndTheMissingRuleIsSuggested(
      String rule, String target, String cause, String remedy) {
    assertThat(denial(decide(rule, target, NEVER), Cause.NOT_LISTED)).contains(cause, remedy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "127.9.9.9",
        "::1",
        "0.0.0.0",
        "::",
        "169.254.169.254",
        "169.254.0.7",
        "100.100.100.200",
        "168.63.129.16",
        "fd00:ec2::254",
        "fe80::1",
        "224.0.0.1",
        "ff02::1",
        "255.255.255.255",
        "::127.0.0.1",
        "::ffff:0:7f00:1",
        "64:ff9b::a9fe:a9fe",
        "64:ff9b:1::1",
        "2002:7f00:1::",
        "2001:0:cb00:7109:0:0:80ff:fffe"
      })
  void noNameMayLeadToTheMachineItselfOrItsLink(String address) {
    denial(decide("repo.test:443", "repo.test:443", answering(address)), Cause.INTERNAL_ADDRESS);
  }

  @Test
  void aMappedAddressFromTheResolverIsSeenThrough() throws Exception {
    byte[] mapped = HexFormat.of().parseHex("00000000000000000000ffff7f000001");
    InetAddress address = Inet6Address.getByAddress(null, mapped, 0);
    assertThat(decide("a.test:443", "a.test:443", _ -> List.of(address)).reason())
        .contains("loopback");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.1.2.3",
        "172.31.255.255",
        "192.168.0.1",
        "100.64.0.1",
        "fd12::1",
        "64:ff9b::a00:1",
        "2002:c0a8:1::"
      })
  void aPrivateAddressNeedsTheOperatorsExactNameAndPort(String address) {
    Resolver dns = answering(address);
    String target = "nexus.corp.test:443";
    assertThat(denial(decide("nexus.corp.test", target, dns), Cause.INTERNAL_ADDRESS))
        .contains("exactly nexus.corp.test:443, with the port");
    denial(decide("*.corp.test:443", target, dns), Cause.INTERNAL_ADDRESS);
    denial(
        EgressRules.of(List.of(target), false).decide(target(target), dns), Cause.INTERNAL_ADDRESS);
    assertThat(decide(target, target, dns)).isInstanceOf(Allow.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"172.32.0.1", "100.128.0.1", "2001:db8::1", "64:ff9b::cb00:7109"})
  void theNeighboursOfInternalRangesArePublic(String address) {
    assertThat(decide("a.test", "a.test:80", answering(address))).isInstanceOf(Allow.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2130706433",
        "0x7f000001",
        "0177.0.0.1",
        "127.1",
        "0x7F.1",
        "[::ffff:127.0.0.1]",
        "[::ffff:a9fe:a9fe]",
        "0xa9fea9fe",
        "0",
        "app.localhost",
        "metadata.google.internal"
      })
  void aDisguisedAddressIsRefusedEvenIfListed(String host) {
    denial(decide(host + ":80", host + ":80", NEVER), Cause.INTERNAL_ADDRESS);
  }

  @Test
  void anAddressNamedByTheOperatorPermitsThatPortAlone() {
    assertThat(decide("10.0.0.5:8081", "10.0.0.5:8081", NEVER)).isInstanceOf(Allow.class);
    denial(decide("10.0.0.5:8081", "10.0.0.5:22", NEVER), Cause.INTERNAL_ADDRESS);
    EgressRules tenants = EgressRules.of(List.of("10.0.0.5:8081", "localhost:81"), false);
    assertThat(tenants.judgeName("http://10.0.0.5:8081/").allowed()).isFalse();
    assertThat(tenants.loopbackPorts()).isEmpty();
  }

  @Test
  void localhostIsNeverLookedUpAndOnlyItsNameCoversIpv6() {
    assertThat(((Allow) decide("localhost:81", "127.0.0.1:81", NEVER)).checked())
        .containsExactly(at("127.0.0.1", 81), at("::1", 81));
    assertThat(((Allow) decide("127.0.0.1:81", "localhost:81", NEVER)).checked())
        .containsExactly(at("127.0.0.1", 81));
  }

  @Test
  void listsTheLoopbackPorts() {
    List<String> patterns = List.of("localhost:9", "127.0.0.1:8", "127.0.0.1:9", "a.test:7");
    assertThat(EgressRules.of(patterns, true).loopbackPorts()).containsExactly(8, 9);
  }

  @Test
  void aProviderMayResolveToAnything() {
    assertThat(EgressRules.decideProvider(target("gpu.test:8000"), answering("127.0.1.1"), null))
        .isInstanceOf(Allow.class);
    denial(
        EgressRules.decideProvider(target("gpu.test:8000"), answering(), null), Cause.UNKNOWN_NAME);
  }

  @ParameterizedTest
  @CsvSource({
    "https://docs.test/a?b#c, true",
    "HTTP://Docs.Test., true",
    "docs.test, true",
    "docs.test:8443, false",
    "https://docs.test@other.test/, false",
    "https://other.test#@docs.test/, false",
    "https://other.test/docs.test, false",
  })
  void judgesAUrlByItsHost(String url, boolean allowed) {
    assertThat(EgressRules.of(List.of("docs.test"), true).judgeName(url).allowed())
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ftp://docs.test", "https://other.test\\@docs.test", "http://a:0"})
  void anUnreadableUrlIsBadInput(String url) {
    assertThatThrownBy(() -> EgressRules.of(List.of("docs.test"), true).judgeName(url))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo("bad-url"));
  }

  private static EgressDecision decide(String rule, String target, Resolver resolver) {
    return EgressRules.of(List.of(rule), true).decide(target(target), resolver);
  }

  private static String denial(EgressDecision decision, Cause cause) {
    assertThat(decision)
        .isInstanceOfSatisfying(Deny.class, deny -> assertThat(deny.cause()).isEqualTo(cause));
    return decision.reason();
  }

  private static Target target(String authority) {
    return Target.parse(authority, 0).orElseThrow();
  }

  private static Resolver answering(String... addresses) {
    return _ -> Arrays.stream(addresses).map(InetAddress::ofLiteral).toList();
  }

  private static InetSocketAddress at(String address, int port) {
    return new InetSocketAddress(InetAddress.ofLiteral(address), port);
  }
}
