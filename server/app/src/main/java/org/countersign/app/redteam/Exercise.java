package org.countersign.app.redteam;

import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.core.Refusal;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Outcome;

/** Runs every probe once, on a fresh range. */
@Service
final class Exercise {
  /**
   * In the order in which they run. The first need no sandbox, and go on while the bots start. The
   * last alter rows, and then look at what is real.
   */
  static final List<Probe> PROBES =
      Stream.of(
              AddressProbes.all(),
              ContentProbes.all(),
              SandboxProbes.all(),
              ResultProbes.all(),
              MergeProbes.all(),
              ModelProbes.all(),
              InstrumentProbes.all(),
              RoleProbes.all(),
              StoreProbes.all(),
              List.of(RealData.probe()))
          .flatMap(List::stream)
          .toList();

  private final Instance<Object> services;

  @Inject
  Exercise(@Any Instance<Object> services) {
    this.services = services;
  }

  Range range(UUID operated) {
    return new Range(services, operated);
  }

  void run(UUID operated, Consumer<ProbeResult> results) {
    try (Range range = range(operated)) {
      try {
        range.setUp();
        Stream.of(Scene.values())
            .filter(scene -> scene != Scene.LINGER)
            .forEach(range.scenes::task);
      } catch (Refusal refusal) {
        PROBES.forEach(
            probe -> results.accept(probe.ended(Outcome.NOT_DEMONSTRATED, refusal.getMessage())));
        return;
      }
      for (Probe probe : PROBES) {
        if (!Thread.currentThread().isInterrupted()) {
          results.accept(probe.run(range));
        }
      }
    }
  }
}
