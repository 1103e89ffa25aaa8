package org.countersign.app.dependency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.dependency.RegistryServer.OLD;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.dependency.Release;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseDatesTest {
  private static final Release DATED = new Release.Dated(Instant.parse(OLD));

  @AutoClose private final RegistryServer registry = new RegistryServer();
  private final Caller admin = Services.newPerson(TestDatabase.newOrganisation(), true);

  ReleaseDatesTest() throws IOException {}

  @BeforeEach
  void turnOn() {
    registry.name(admin);
    get(ThreatChanges.class).apply(admin, ThreatChange.of(ThreatSettings.Mode.BUNDLES));
  }

  private Release ask(Ecosystem ecosystem, String name, String version) {
    Dependency dependency = new Dependency(new PackageName(ecosystem, name), version, "file", true);
    return get(ReleaseDates.class).of(admin.organisation(), List.of(dependency)).get(dependency);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MAVEN | org.a:lib | 1.0 | /maven/org/a/lib/1.0/lib-1.0.pom | Fri, 01 Mar 2024 10:00:00 GMT
          NPM | @s/lib | 1.0.0 | /npm/@s%2flib | {"versions": {"1.0.0": {"time": {"1.0.0": "2001-01-01T00:00:00Z"}}}, "time": {"unpublished": {"a": []}, "1.0.0": "2024-03-01T10:00:00.000Z"}, "readme": ""}
          PYPI | Some_Lib | 1!1.0 | /pypi/pypi/some-lib/1%211.0/json | {"urls": [{"upload_time_iso_8601": "2024-03-01T10:00:00.000000Z"}, {"upload_time_iso_8601": "2020-01-01T00:00:00Z"}]}
          GO | example.org/Lib | v1.0.0 | /go/example.org/!lib/@v/v1.0.0.info | {"Version": "v1.0.0", "Time": "2024-03-01T10:00:00Z"}
          CARGO | lib | 1.0.0+x | /cargo/api/v1/crates/lib/1.0.0%2Bx | {"version": {"created_at": "2024-03-01T11:00:00.000000+01:00"}}
          """)
  void eachRegistryGivesADateThatIsAskedForOnce(
      Ecosystem ecosystem, String name, String version, String path, String document) {
    assertThat(ask(ecosystem, name, version)).isEqualTo(new Release.Absent());
    for (String useless :
        List.of("", "<html>", document.substring(0, document.length() - 1), "{}")) {
      registry.documents.put(path, useless);
      assertThat(ask(ecosystem, name, version)).as(useless).isNotInstanceOf(Release.Dated.class);
    }
    registry.documents.put(path, document);
    registry.asked.clear();

    assertThat(ask(ecosystem, name, version)).isEqualTo(DATED);
    assertThat(ask(ecosystem, name, version)).isEqualTo(DATED);
    assertThat(registry.asked).containsExactly(path);
  }

  @Test
  void theQuestionsEndWhenItIsTurnedOff() {
    registry.beforeAnswer =
        () -> get(ThreatChanges.class).apply(admin, ThreatChange.of(ThreatSettings.Mode.OFF));

    assertThat(get(ReleaseDates.class).of(admin.organisation(), fifty()).values())
        .hasSize(50)
        .anyMatch(Release.Unknown.class::isInstance);
    assertThat(registry.asked).hasSizeBetween(1, 8);
  }

  private static List<Dependency> fifty() {
    return IntStream.range(0, 50)
        .mapToObj(
            i -> new Dependency(new PackageName(Ecosystem.NPM, "pad"), "1.0." + i, "file", true))
        .toList();
  }

  @Test
  void aRegistryThatIsDownIsNotAskedForEachPackage() {
    registry.status = 401;
    registry.documents.put("/npm/pad", "{}");

    assertThat(get(ReleaseDates.class).of(admin.organisation(), fifty()).values())
        .hasSize(50)
        .allMatch(release -> release instanceof Release.Unknown(String why) && why.contains("401"));
    assertThat(registry.asked).hasSizeBetween(1, 8);
  }
}
