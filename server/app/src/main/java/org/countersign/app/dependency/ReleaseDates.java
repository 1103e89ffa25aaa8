package org.countersign.app.dependency;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.countersign.app.Service;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.threat.Threats;
import org.countersign.core.Refusal;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.dependency.Registry;
import org.countersign.core.dependency.Release;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatSettings;
import org.jspecify.annotations.Nullable;

/** Asks the registries that an admin has named, and remembers the dates for a day. */
@Service
final class ReleaseDates {
  private static final int AT_ONCE = 8;
  private static final int MOST_REMEMBERED = 50_000;
  private static final Duration REMEMBERED = Duration.ofDays(1);

  /** A retry goes on with what is left. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private record Question(UUID organisation, String address, PackageName name, String version) {}

  private record Answer(Release release, Instant until) {}

  private final Map<Question, Answer> remembered = new ConcurrentHashMap<>();
  private final Threats threats;
  private final Clock clock;

  @Inject
  ReleaseDates(Threats threats, Clock clock) {
    this.threats = threats;
    this.clock = clock;
  }

  /** Those for which there was no time left are absent. */
  Map<Dependency, Release> of(UUID organisation, List<Dependency> dependencies) {
    ThreatSettings settings = threats.settings(organisation);
    Instant end = clock.instant().plus(PATIENCE);
    Map<Dependency, Release> releases = new ConcurrentHashMap<>();
    List<Callable<Boolean>> questions = new ArrayList<>();
    for (Ecosystem ecosystem : Ecosystem.values()) {
      List<Dependency> pinned =
          dependencies.stream()
              .filter(each -> each.pinned() && each.name().ecosystem() == ecosystem)
              .toList();
      String address = settings.mirrors().get(Registry.mirrorName(ecosystem));
      if (address == null || settings.mode() == ThreatSettings.Mode.OFF) {
        Release unnamed =
            new Release.Unknown(
                "No admin has named a registry for %s under threat intelligence."
                    .formatted(ecosystem.title()));
        pinned.forEach(each -> releases.put(each, unnamed));
      } else if (!pinned.isEmpty()) {
        Asking asking =
            new Asking(
                organisation,
                new Registry(ecosystem, address, threats.fetcher(organisation, List.of(address))));
        pinned.forEach(each ->
            questions.add(() ->
                clock.instant().isBefore(end) && releases.put(each, asking.about(each)) == null));
      }
    }
    try (ExecutorService askers =
        Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().factory())) {
      for (Future<Boolean> asked : askers.invokeAll(questions)) {
        asked.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobAbandoned("The server is stopping.");
    } catch (ExecutionException e) {
      throw new IllegalStateException("A registry's answer could not be read.", e);
    }
    return releases;
  }

  /** One check's questions to one registry. Once that is found down, it is not asked again. */
  private final class Asking {
    private final UUID organisation;
    private final Registry registry;
    private volatile @Nullable Release down;

    Asking(UUID organisation, Registry registry) {
      this.organisation = organisation;
      this.registry = registry;
    }

    Release about(Dependency dependency) {
      Question question =
          new Question(organisation, registry.address(), dependency.name(), dependency.version());
      Answer known = remembered.get(question);
      if (known != null && clock.instant().isBefore(known.until())) {
        return known.release();
      }
      Release failure = down;
      if (failure != null) {
        return failure;
      }
      if (threats.settings(organisation).mode() == ThreatSettings.Mode.OFF) {
        failure = new Release.Unknown("Threat intelligence is off.");
        down = failure;
        return failure;
      }
      try {
        Release release = registry.release(dependency.name().name(), dependency.version());
        if (release instanceof Release.Dated) {
          remember(question, release);
        }
        return release;
      } catch (Refusal refusal) {
        failure = new Release.Unknown(refusal.getMessage());
        if (!refusal.code().equals("feed-malformed") && refusal.kind() != Refusal.Kind.TOO_LARGE) {
          down = failure;
        }
        return failure;
      }
    }
  }

  private void remember(Question question, Release release) {
    if (remembered.size() >= MOST_REMEMBERED) {
      remembered.clear();
    }
    remembered.put(question, new Answer(release, clock.instant().plus(REMEMBERED)));
  }
}
