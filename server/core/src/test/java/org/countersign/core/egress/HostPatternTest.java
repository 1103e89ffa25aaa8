package org.countersign.core.egress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.countersign.core.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPatternTest {
  @ParameterizedTest
  @CsvSource({
    "docs.test, docs.test:443, true",
    "docs.test, docs.test:80, true",
    "docs.test, docs.test:22, false",
    "docs.test, www.docs.test:443, false",
    "docs.test, mydocs.test:443, false",
    "*.docs.test, docs.test:443, false",
    "*.docs.test, www.docs.test:443, true",
    "*.docs.test, a.b.docs.test:443, true",
    "*.docs.test, mydocs.test:443, false",
    "*.docs.test, docs.test.other.test:443, false",
    "docs.test:8443, docs.test:8443, true",
    "docs.test:8443, docs.test:443, false",
    "Docs.TEST., docs.test:443, true",
    "docs.test, DOCS.test.:443, true",
    "bücher.test, xn--bcher-kva.test:443, true",
    "[2001:DB8::1]:8080, [2001:db8:0:0:0:0:0:1]:8080, true",
    "localhost:81, 127.0.0.1:81, true",
    "127.0.0.1:81, localhost:81, true",
    "127.0.0.1:81, [::1]:81, false",
  })
  void matches(String pattern, String target, boolean expected) {
    assertThat(HostPattern.parse(pattern).matches(Target.parse(target, 0).orElseThrow()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "https://me:pw@repo.test:8443/maven, repo.test:8443",
    "repo.test/maven, has a path",
    "10.0.0.0/8, is a range",
    "*, wildcard",
    "a.*.test, wildcard",
    "*docs.test, wildcard",
    "*.10.0.0.1, before an address",
    ".docs.test, *.example.org",
    "2001:db8::1, Write [2001:db8::1]",
    "docs.test:0, 1 to 65535",
    "docs.test:65536, 1 to 65535",
    "a.test b.test, not a host name",
    "1.2.3.999, not a host name",
    "[fe80::1%eth0], not a host name",
    "'', not a host name",
  })
  void aBadPatternIsRefusedWithAHint(String pattern, String hint) {
    assertThatThrownBy(() -> HostPattern.parse(pattern))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(hint)
        .hasMessageNotContaining("pw");
  }

  @Property(seed = "7", tries = 3000)
  void anyTextIsRefusedOrReadsBackTheSame(
      @ForAll
          @Chars({'a', 'X', 'f', '0', '1', '.', ':', '*', '[', ']', '/', 'é', '\n'})
          @StringLength(max = 9)
          String text) {
    String canonical;
    try {
      canonical = HostPattern.parse(text).toString();
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isEqualTo("bad-host-pattern");
      return;
    }
    assertThat(HostPattern.parse(canonical)).hasToString(canonical);
  }
}
