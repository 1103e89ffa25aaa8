package org.countersign.app.dependency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TestTeam;
import org.countersign.app.threat.FeedServer;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.dependency.AdvisoryList;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.AdvisoryList.Touched;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdvisoryViewsTest {
  @TempDir Path folder;
  @AutoClose private final FeedServer feeds = new FeedServer();

  AdvisoryViewsTest() throws IOException {}

  private static AdvisoryList read(Caller caller) {
    get(Inventories.class).request(caller);
    get(Inventories.class).refresh(caller.organisation());
    return get(AdvisoryViews.class).list(caller, "", "");
  }

  @Test
  void peopleSeeWhatTouchesTheirOwnTeamsAtTheTip() throws IOException {
    TestTeam core = new TestTeam(folder);
    Caller first = core.first;
    TestTeam web = new TestTeam(folder, "web", first);
    core.push("echo Pad==1.0 > requirements.txt");
    web.push("echo pad==1.5 > docs/requirements.txt; echo x > build.gradle");
    core.apply();
    web.apply();
    Caller member = web.join(TeamRole.MEMBER);
    assertThat(read(first)).isEqualTo(AdvisoryList.OFF);
    assertThat(core.asOwner("update dependency_inventory set due = due")).isZero();

    feeds.turnOn(first);

    assertThat(read(first).advisories().getFirst().touches())
        .extracting(Touched::team)
        .containsExactly("core", "web");
    AdvisoryList own = read(member);
    assertThat(own.advisories())
        .singleElement()
        .satisfies(advisory -> {
          assertThat(advisory.exploited()).isTrue();
          assertThat(advisory.touches())
              .containsExactly(
                  new Touched(
                      "web",
                      "app",
                      Ecosystem.PYPI,
                      "pad",
                      "1.5",
                      "docs/requirements.txt",
                      "2.0.0"));
        });
    assertThat(own.repositories())
        .extracting(InventoryLine::team, InventoryLine::unchecked, InventoryLine::due)
        .containsExactly(tuple("web", 1, false));
    TestTeam.refuses("team-unknown", () -> get(AdvisoryViews.class).list(member, "core", ""));

    web.push("echo pad==2.0 > docs/requirements.txt");
    get(Inventories.class).refresh(first.organisation());
    assertThat(get(AdvisoryViews.class).list(member, "", "").advisories())
        .as("not due yet")
        .hasSize(1);
    assertThat(read(member).advisories()).isEmpty();

    Files.move(folder.resolve("core/remote.git"), folder.resolve("gone"));
    AdvisoryList kept = read(first);
    assertThat(kept.repositories().getFirst().failure()).isNotBlank();
    assertThat(kept.advisories()).hasSize(1);

    get(ThreatChanges.class).apply(first, ThreatChange.of(ThreatSettings.Mode.OFF));
    assertThat(read(first)).isEqualTo(AdvisoryList.OFF);
    assertThat(core.asOwner("update dependency_inventory set due = due")).isZero();
  }
}
