package org.countersign.cli.egress;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.countersign.cli.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class EgressCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "https://docs.test/a --allow docs.test,0",
    "https://www.docs.test --allow other.test *.docs.test,0",
    "--allow other.test --allow docs.test https://docs.test,0",
    "https://www.docs.test --allow docs.test,1",
    "https://docs.test:8443 --allow docs.test,1",
    "https://docs.test,1",
    "http://127.0.0.1:81 --allow 127.0.0.1:81,1",
    "http://127.0.0.1:81 --allow 127.0.0.1:81 --as-operator,0"
  })
  void judgesTheName(String call, int status) {
    JsonNode result =
        new Cli(folder).run(("--json egress check " + call).split(" ")).exits(status).json();
    assertThat(result.get("allowed").asBoolean()).isEqualTo(status == 0);
    assertThat(result.get("reason").asString()).isNotBlank();
  }

  @Test
  void aBadPatternIsWrongInput() {
    Cli.Result result = new Cli(folder).run("egress", "check", "a.test", "--allow", "a*", "--json");
    assertThat(result.exits(2).errorCode()).isEqualTo("bad-host-pattern");
  }
}
