package org.countersign.core.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.CeilingFile;
import org.junit.jupiter.api.Test;

class CeilingsTest {
  private static final NamedService DB = new NamedService("db", "db.example.org", 5432);
  private static final BotSandbox ASKED =
      new BotSandbox(
          null,
          null,
          null,
          PathRules.of(List.of()),
          List.of(DB),
          new TreeMap<>(),
          new KeptStorage(null, 4096));

  private static Ceilings of(Ceilings.Owner owner, String ceiling) {
    return Ceilings.NONE.and(owner, CeilingFile.parse(ceiling, "c.yaml"));
  }

  @Test
  void eachLevelTakesAwayAndNoneGivesBack() {
    Confinement given =
        of(
                Ceilings.Owner.ORGANISATION,
                "{network: [a.org, x.b.org], web_search: false, storage: 1KiB, deny_read: [keys], write: [src/]}")
            .and(
                Ceilings.Owner.TASK,
                CeilingFile.parse(
                    "{network: [a.org, '*.b.org', c.org], web_search: true, read: ['**/*.c']}",
                    "c.yaml"))
            .ofBot(ASKED, List.of("a.org", "*.b.org", "c.org"), true);

    assertThat(given.summary())
        .isEqualTo(
            "profile: confined; reads: **/*.c; denied: keys; writes: src/**; hosts: a.org, x.b.org; kept storage: its own, up to 1 KiB");
    assertThat(given.withheld())
        .hasSize(4)
        .allMatch(why -> why.endsWith("withheld by the organisation's ceiling."));
    assertThat(Stream.of("a.c", "keys/a.c", "src/a.h", "src/a.c").filter(given.paths()::shows))
        .containsExactly("a.c", "src/a.c");
    assertThat(Stream.of("a.c", "src/a.h", "src/a.c").filter(given.paths()::letsChange))
        .containsExactly("src/a.c");
  }

  @Test
  void aCeilingGivesNoPermitForAnInternalAddress() {
    assertThat(
            of(Ceilings.Owner.TASK, "network: ['x.b.org:443']")
                .ofBot(ASKED, List.of("*.b.org"), false)
                .network())
        .isEmpty();
  }

  @Test
  void exclusiveLeavesTheModelAndTheNamedPaths() {
    assertThat(
            of(Ceilings.Owner.TASK, "{profile: exclusive, read: [src/]}")
                .ofBot(ASKED, List.of("a.org"), true)
                .summary())
        .isEqualTo("profile: exclusive; reads: src/**; hosts: none");
    assertThatThrownBy(
            () -> of(Ceilings.Owner.TASK, "profile: exclusive").ofBot(ASKED, List.of(), false))
        .hasMessageContaining("which the task's ceiling demands");
  }

  @Test
  void neitherATaskNorAGrantsHolderAltersTheGate() {
    String closed = "{network: [], deny_read: [tests]}";
    Ceilings granted =
        of(Ceilings.Owner.TEAM, closed).and(Ceilings.Owner.GRANTING_TEAM, Ceiling.NONE);

    for (Ceilings ceilings : List.of(of(Ceilings.Owner.TASK, closed), granted)) {
      assertThat(ceilings.ofCommand(List.of("a.org"), List.of(DB)))
          .isEqualTo(Ceilings.NONE.ofCommand(List.of("a.org"), List.of(DB)));
    }
    assertThat(of(Ceilings.Owner.TEAM, closed).ofCommand(List.of("a.org"), List.of(DB)).summary())
        .isEqualTo("profile: confined; reads: all; hosts: none");
  }
}
