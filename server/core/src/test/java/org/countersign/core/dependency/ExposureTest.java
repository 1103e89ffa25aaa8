package org.countersign.core.dependency;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Advisory.Event;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExposureTest {
  /** The orders are the examples of semver.org, of PEP 440 and of Maven's POM reference. */
  @ParameterizedTest
  @CsvSource({
    "SEMVER, 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0=v1.0.0+x 1.9.0 1.10.0 99999999999999999999.0.0",
    "PEP_440, 1.dev0 1.0.dev456 1.0a1=1.0-ALPHA.1 1.0a2.dev456 1.0a12.dev456 1.0a12 1.0b1.dev456 1.0b2 1.0b2.post345.dev456 1.0b2.post345 1.0rc1.dev456 1.0rc1=1.0c1 1.0=v1.0.0=0!1 1.0+abc.5 1.0+abc.7 1.0+5 1.0.post456.dev34 1.0.post456=1.0-456 1.0.15 1.1.dev1 1!0.1",
    "MAVEN, 1-alpha-1=1-a1 1-beta 1-rc=1-cr 1-snapshot 1=1.0=1.ga=1.final 1-sp 1-foo2 1-foo10 1.1"
  })
  void versionsRiseAsTheirSpecificationSays(VersionOrder order, String rising) {
    String[] steps = rising.split(" ", -1);
    for (int i = 0; i < steps.length; i++) {
      for (int j = 0; j < steps.length; j++) {
        for (String one : steps[i].split("=", -1)) {
          for (String other : steps[j].split("=", -1)) {
            assertThat(Integer.signum(order.compare(one, other)))
                .as("%s and %s", one, other)
                .isEqualTo(Integer.compare(i, j));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "NPM, introduced:0 fixed:1.0.2, 0.0.0-0, 1.0.2",
    "NPM, introduced:0 fixed:1.0.2, 1.0.2-rc.1, 1.0.2",
    "NPM, introduced:0 fixed:1.0.2, 1.0.2, clear",
    "NPM, fixed:3.2.5 introduced:3.0.0 fixed:1.0.2 introduced:1.0.0, 1.0.0, 1.0.2",
    "NPM, fixed:3.2.5 introduced:3.0.0 fixed:1.0.2 introduced:1.0.0, 2.0.0, clear",
    "NPM, fixed:3.2.5 introduced:3.0.0 fixed:1.0.2 introduced:1.0.0, 3.2.4, 3.2.5",
    "NPM, introduced:2.0.0 fixed:3.0.0 introduced:1.0.0 fixed:2.0.0, 1.5.0, 3.0.0",
    "NPM, last_affected:2.1.214 introduced:2.1.214, 2.1.214, none",
    "NPM, last_affected:2.1.214 introduced:2.1.214, 2.1.215, clear",
    "NPM, introduced:0 limit:2.0.0, 2.0.0, clear",
    "NPM, introduced:0 limit:2.0.0 limit:*, 2.0.0, none",
    "NPM, introduced:odd fixed:2.1, 1.0.0, 2.1.0",
    "NPM, introduced:1.0.0 fixed:odd, 9.0.0, none",
    "NPM, introduced:0, *, none",
    "CARGO, introduced:0.0.0-0, *, none",
    "NPM, introduced:0 fixed:1.0.2, *, clear",
    "GO, introduced:0 fixed:0.17.0, v0.0.0-20240101000000-0123456789ab, v0.17.0",
    "PYPI, introduced:2.0 last_affected:2.1, 2.1.0+cpu, none",
    "PYPI, introduced:2.0 fixed:2.1, 2.1rc1, 2.1",
    "MAVEN, introduced:2.0-beta9 fixed:2.15.0, 2.14.1, 2.15.0",
    "MAVEN, introduced:2.0-beta9 fixed:2.15.0, 2.0-alpha1, clear"
  })
  void rangesAreEvaluatedAsOsvSays(
      Ecosystem ecosystem, String events, String version, String expected) {
    List<Event> timeline =
        Stream.of(events.split(" ", -1))
            .map(event -> event.split(":", 2))
            .map(
                event -> new Event(Event.Kind.valueOf(event[0].toUpperCase(Locale.ROOT)), event[1]))
            .toList();

    assertThat(
            verdict(
                ecosystem,
                List.of(new Advisory.Range(Advisory.Range.Type.ECOSYSTEM, timeline)),
                List.of(),
                version))
        .isEqualTo(expected);
  }

  @Test
  void aListedVersionCountsInAnySpelling() {
    assertThat(verdict(Ecosystem.PYPI, List.of(), List.of("odd", "1.0"), "1.0.0"))
        .isEqualTo("none");
    assertThat(verdict(Ecosystem.PYPI, List.of(), List.of("odd", "1.0"), "1.0.1"))
        .isEqualTo("clear");
  }

  private static String verdict(
      Ecosystem ecosystem, List<Advisory.Range> ranges, List<String> versions, String version) {
    PackageName name = new PackageName(ecosystem, "lib");
    Advisory advisory =
        new Advisory(
            "X-1",
            List.of(),
            name,
            "",
            ranges,
            versions,
            Advisory.Severity.HIGH,
            null,
            false,
            false,
            null,
            null,
            Instant.EPOCH);
    return Exposure.of(List.of(new Dependency(name, version, "file", true)), List.of(advisory))
        .stream()
        .map(exposure -> Objects.requireNonNullElse(exposure.fixed(), "none"))
        .findFirst()
        .orElse("clear");
  }
}
