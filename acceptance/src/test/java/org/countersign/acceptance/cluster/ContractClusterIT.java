package org.countersign.acceptance.cluster;

import org.countersign.core.Home;
import org.countersign.core.sandbox.Runner;
import org.countersign.runner.contract.RunnerContract;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The runner contract, on real pods. Most of a pod's start is waiting, so the tests overlap. */
@Execution(ExecutionMode.CONCURRENT)
class ContractClusterIT extends RunnerContract {
  private static Rig.Server server;

  @BeforeAll
  static void startAServer() {
    server = Rig.shared().server();
  }

  @AfterAll
  static void stopIt() {
    server.close();
  }

  @Override
  protected Runner newRunner(Home home) {
    return server;
  }

  @Override
  protected boolean hasNetworkInterface() {
    return true;
  }

  @Override
  protected boolean samplesProcesses() {
    return true;
  }

  /** Asks inside each pod that is left. The brackets keep the search from finding itself. */
  @Override
  protected boolean isAlive(String mark) {
    String search =
        "grep -qs '[%s]%s' /proc/[0-9]*/cmdline && echo alive"
            .formatted(mark.charAt(0), mark.substring(1));
    return Cluster.runPods(Rig.shared().name).stream()
        .anyMatch(pod -> Cluster.exec(pod, "bot", search).out().contains("alive"));
  }
}
