package org.countersign.console.team;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Failures;
import org.jspecify.annotations.Nullable;

/** Installs harnesses off the request thread, and remembers how the last attempt went. */
@Service
public final class HarnessInstalls {
  record Status(HarnessCatalogue.Entry entry, boolean installing, @Nullable String failure) {}

  private final HarnessCatalogue catalogue;
  private final Set<String> installing = ConcurrentHashMap.newKeySet();
  private final Map<String, String> failures = new ConcurrentHashMap<>();

  @Inject
  HarnessInstalls(HarnessCatalogue catalogue) {
    this.catalogue = catalogue;
  }

  List<Status> list() {
    return catalogue.list().stream()
        .map(entry ->
            new Status(entry, installing.contains(entry.name()), failures.get(entry.name())))
        .toList();
  }

  void start(Caller caller, String name) {
    start(name, () -> catalogue.install(caller, name));
  }

  void accept(Caller caller, String name, String version) {
    start(name, () -> catalogue.accept(caller, name, version));
  }

  void withdraw(Caller caller, String name, String version) {
    catalogue.withdraw(caller, name, version);
  }

  private void start(String name, Runnable work) {
    if (installing.add(name)) {
      failures.remove(name);
      Thread.ofPlatform().daemon().name("install-" + name).start(() -> install(name, work));
    }
  }

  private void install(String name, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      failures.put(name, Failures.explain(failure));
    } finally {
      installing.remove(name);
    }
  }
}
