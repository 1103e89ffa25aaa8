package org.countersign.acceptance.rights;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Needs no server, so that whoever adds an entrance hears of it in the quick tests. */
class RightsTest {
  @Test
  void eachRouteSaysWhoMayCallIt() {
    assertThat(Rights.routes()).hasSizeGreaterThan(90);
  }

  @Test
  void eachViewSaysWhoIsShownIt() {
    assertThat(Rights.views()).hasSizeGreaterThan(20);
  }

  @Test
  void noOtherServletGoesRoundSignIn() {
    assertThat(Entrances.servletPaths())
        .as("A servlet lies outside both sign-ins. Test who may use a new one, then name it here.")
        .containsExactlyInAnyOrder(
            "/*",
            "/healthz",
            "/peer-inbox/*",
            "/forge-hook/*",
            "/sign-in",
            "/sign-in/oidc",
            "/sign-in/callback",
            "/sign-in/oidc.json");
  }
}
