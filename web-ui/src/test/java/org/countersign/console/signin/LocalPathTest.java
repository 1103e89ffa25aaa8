package org.countersign.console.signin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalPathTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"/", "/new-team", "/teams/pay.v2/tasks/T-7", "/teams/pay?search=docs/**,a:b"})
  void keepsAPathOfTheConsole(String path) {
    assertThat(LocalPath.orBoard(path)).isEqualTo(path);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {
        "", "//example.org", "/\\example.org", "/\t/example.org", "/.//example.org",
            "/a/..//example.org",
        "/%2fexample.org", "https://example.org/", "javascript:alert(1)", "example.org",
            "/teams/a\r\nSet-Cookie: a=b", "/teams/a\n"
      })
  void leadsToTheBoardInsteadOfAnywhereElse(String path) {
    assertThat(LocalPath.orBoard(path)).isEqualTo("/");
  }

  @Test
  void givesUpOnAVeryLongPath() {
    assertThat(LocalPath.orBoard("/a".repeat(100_000))).isEqualTo("/");
  }
}
