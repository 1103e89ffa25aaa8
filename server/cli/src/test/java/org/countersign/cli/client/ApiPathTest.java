package org.countersign.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPathTest {
  @ParameterizedTest
  @ValueSource(strings = {"", ".", ".."})
  void whatWouldLeadToAnotherRouteIsRefusedOnlyAsASegment(String value) {
    assertThat(ApiClient.path("/teams/%s/search?words=%s", "a/b", value))
        .isEqualTo("/teams/a%2Fb/search?words=" + value);
    assertThat(ApiClient.path("&kind=%s", value)).isEqualTo("&kind=" + value);
    assertThatThrownBy(() -> ApiClient.path("/teams/%s/search?words=%s", value, "x"))
        .hasMessageContaining("is not a name");
  }
}
