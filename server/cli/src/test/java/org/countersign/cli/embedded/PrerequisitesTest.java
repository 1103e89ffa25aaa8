package org.countersign.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.countersign.core.Home;
import org.countersign.core.doctor.Check;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrerequisitesTest {
  @TempDir Path folder;

  private List<Check> checksWith(String runnerSettings) throws IOException {
    Home home = new Home(folder);
    Files.writeString(home.runnerSettings(), runnerSettings);
    return Prerequisites.checks(home);
  }

  @Test
  void onlyTheLocalRunnerNeedsBubblewrap() throws IOException {
    String cluster =
        """
        runner = kubernetes
        image = localhost/countersign/bot:1
        installation = trial
        namespace = countersign
        sidecar_image = localhost/countersign/sidecar:1
        gateway = gateway.countersign:8443
        gateway_label = app=gateway
        canary_port = 8444
        """;

    assertThat(checksWith("runner = local")).map(Check::name).contains("bubblewrap");
    assertThat(checksWith(cluster))
        .map(Check::name)
        .endsWith("runner")
        .doesNotContain("bubblewrap");
  }

  @Test
  void aBadRunnerFileKeepsTheServerFromStarting() throws IOException {
    List<Check> checks = checksWith("runner = container");

    assertThatThrownBy(() -> Prerequisites.require(checks))
        .hasMessageContainingAll("runner.conf", "image is missing");
  }
}
