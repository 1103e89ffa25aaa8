package org.countersign.runner.container;

import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.core.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineFactsTest {
  @ParameterizedTest
  @CsvSource({
    "false, v1, cgroupfs, true",
    "true, v2, systemd, true",
    "true, v2, cgroupfs, false",
    "true, v1, systemd, false"
  })
  void podmanHoldsLimitsOnlyWhereItCanMakeACgroup(
      boolean rootless, String version, String manager, boolean holds) {
    String info =
        """
        {"host": {"security": {"rootless": %s}, "cgroupVersion": "%s", "cgroupManager": "%s",
                  "cgroupControllers": ["cpu", "memory", "pids"]}}
        """
            .formatted(rootless, version, manager);

    assertThat(EngineFacts.ofPodman(Json.MAPPER.readTree(info)).holdsMemory()).isEqualTo(holds);
  }
}
