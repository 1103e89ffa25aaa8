package org.countersign.core.egress;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Deny;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompanyNetworkTest {
  private static final Home HOME = new Home(Path.of("/home"));
  private static final UpstreamProxy PROXY =
      read("""
      # Ours
      proxy = http://proxy.test:3128/
      proxy_user=CORP\\bots
      proxy_password=a=b #c
      no_proxy=localhost,::1,2001:db8::/32,.corp.test
      no_proxy=10.0.0.0/8 *.lab.test, [2001:db9::1]:8443,mirror.test:8081,2001:db9::80,
      """)
          .proxy();

  @ParameterizedTest
  @CsvSource({
    "[::1]:8080, false",
    "git.corp.test, false",
    "GIT.corp.test., false",
    "corp.test, false",
    "mycorp.test, true",
    "a.b.lab.test, false",
    "[2001:db8:1::7], false",
    "[2001:db9::1]:8443, false",
    "[2001:db9::1], true",
    "[2001:db9::80], false",
    "10.1.2.3, false",
    "192.168.0.1, true",
    "mirror.test:8081, false",
    "mirror.test, true",
    "127.0.0.2, false",
    "a.localhost, false",
    "[fe80::1], false",
  })
  void loopbackAndTheBypassListGoDirect(String host, boolean proxied) {
    assertThat(PROXY.carries(target(host))).isEqualTo(proxied);
  }

  @Test
  void thePasswordIsTakenAsWrittenAndNotShown() {
    assertThat(PROXY.urlWithPassword())
        .isEqualTo("http://CORP%5Cbots:a%3Db%20%23c@proxy.test:3128");
    assertThat(PROXY).hasToString("proxy.test:3128");
    assertThat(PROXY.masked("a=b #c " + PROXY.authorization().get() + " a%3Db%20%23c"))
        .isEqualTo("*** Basic *** ***");
  }

  @Test
  void withoutTheFileOrWithAStarThereIsNoProxy() {
    assertThat(
            CompanyNetwork.of(
                HOME,
                file -> {
                  throw new NoSuchFileException(file.toString());
                }))
        .isEqualTo(CompanyNetwork.NONE);
    assertThat(read("proxy=p.test:80\nno_proxy=*").proxy()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "'no_proxy=a.test,2001:db8::/129', 2001:db8::/129",
    "no_proxy=10.*, 10.*",
    "no_proxy=http://a.test, http://a.test",
    "proxy=http://me:hunter2@p.test:1, proxy_password",
    "proxy=https://p.test:1, http://",
    "proxy=p.test, with a port",
    "proxy_password=hunter2, needs proxy_user",
    "proxy_user=me:hunter2, needs proxy",
    "proxy=p.test:1 # ours, a comment",
    "proxy_user=\"me\", quotes",
    "hunter2=, not a setting",
    "ca_bundle=absent.pem, absent.pem cannot be read",
    "ca_bundle=network.conf, holds no certificate",
  })
  void aBadSettingIsNamedWithItsLine(String line, String named) {
    assertThatThrownBy(() -> read("\n" + line))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("network.conf:2", named)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "api.test, api.test, '', ask for [api.test:443]",
    "api.test, api.test, 203.0.113.7, ask for [api.test:443]",
    "api.test, api.test, 10.0.0.1 203.0.113.7, ask for [203.0.113.7:443]",
    "api.test, api.test, 10.0.0.1, INTERNAL_ADDRESS",
    "api.test:443, api.test, 127.0.0.1, INTERNAL_ADDRESS",
    "api.test, other.test, '', NOT_LISTED",
    "*.api.test, a.api.test, 203.0.113.7, ask for [203.0.113.7:443]",
    "*.api.test, a.api.test, 10.0.0.1, INTERNAL_ADDRESS",
    "*.api.test, a.api.test, '', UNKNOWN_NAME",
    "git.corp.test:443, git.corp.test, 10.0.0.1, ask for []",
    "git.corp.test, git.corp.test, '', UNKNOWN_NAME",
    "localhost:8081, localhost:8081, '', ask for []",
  })
  void addressRulesHoldBehindTheProxy(String rule, String host, String dns, String outcome) {
    assertThat(
            told(EgressRules.of(List.of(rule), true).decide(target(host), answering(dns), PROXY)))
        .isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource({"'', ask for [gpu.test:443]", "127.0.1.1, ask for []"})
  void aProviderOnTheServersOwnMachineIsDialledDirectly(String dns, String outcome) {
    assertThat(told(EgressRules.decideProvider(target("gpu.test"), answering(dns), PROXY)))
        .isEqualTo(outcome);
  }

  private static String told(EgressDecision decision) {
    return switch (decision) {
      case Allow allow -> "ask for " + allow.askProxyFor();
      case Deny deny -> deny.cause().name();
    };
  }

  private static Resolver answering(String addresses) {
    return _ ->
        Pattern.compile("\\S+")
            .matcher(addresses)
            .results()
            .map(address -> InetAddress.ofLiteral(address.group()))
            .toList();
  }

  private static Target target(String authority) {
    return Target.parse(authority, 443).orElseThrow();
  }

  /** As Windows may save it. */
  private static CompanyNetwork read(String text) {
    return CompanyNetwork.of(
        HOME,
        file -> {
          if (!file.equals(HOME.networkSettings())) {
            throw new NoSuchFileException(file.toString());
          }
          return text.replace("\n", "\r\n").getBytes(UTF_16);
        });
  }
}
