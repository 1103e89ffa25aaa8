package org.countersign.app.server;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.countersign.app.Service;
import org.countersign.app.gateway.PodAddress;
import org.countersign.app.gateway.StoredBerths;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.kubernetes.KubernetesRunner;
import org.countersign.runner.LocalRunner;
import org.countersign.runner.container.ContainerRunner;

/** Makes the runner that the operator chose, less what a server that was killed has left of it. */
@Service
class Runners {
  @Produces
  @Singleton
  Runner runner(Home home, RunnerSettings settings, StoredBerths berths, Clock clock) {
    return switch (settings.runner()) {
      case LOCAL -> {
        LocalRunner local = new LocalRunner(home);
        local.sweep();
        yield local;
      }
      case CONTAINER -> {
        ContainerRunner containers = new ContainerRunner(home, settings);
        containers.sweep();
        yield containers;
      }
      case KUBERNETES -> KubernetesRunner.inCluster(settings, berths, PodAddress.own(), clock);
    };
  }
}
