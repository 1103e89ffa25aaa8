package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MonitoringIT {
  private final Installation installation = Installation.shared();

  @Test
  void theOperatorReadsTheMetricsOfATaskAndNobodyElseDoes() {
    new SampleTeam(installation).apply().run(SampleTeam.BRIEF);

    Installation.await(
        "a job in the metrics",
        () ->
            installation
                .cli("monitoring", "metrics")
                .exits(0)
                .out()
                .lines()
                .anyMatch(line ->
                    line.matches(
                        "countersign_jobs_ended_total.kind=\"task\",result=\"done\". [1-9].*")));
    assertThat(installation.cli("monitoring", "metrics").out())
        .containsPattern("countersign_requests_total.result=\"done\". [1-9]")
        .containsPattern("process_open_fds [1-9]");
    assertThat(installation.cli("monitoring", "status").exits(0).out())
        .containsPattern("SIEM +off");
    assertThat(installation.http("GET", "/api/v1/monitoring/metrics", "", "").statusCode())
        .isEqualTo(401);
  }
}
