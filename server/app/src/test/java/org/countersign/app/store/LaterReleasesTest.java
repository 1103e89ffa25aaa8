package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.app.audit.Audits;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.goal.Goals;
import org.countersign.app.lead.Drafts;
import org.countersign.app.memory.Pages;
import org.countersign.app.peer.Identities;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.Main;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What {@code scripts/fixtures} kept of each release opens whole, and its tasks go on to a merge.
 */
public class LaterReleasesTest {
  private static final String TEAM = ReleasedHome.TEAM;

  /** The folders that hold a release's fixtures. */
  public static List<Path> releases() throws Exception {
    try (Stream<Path> folders =
        Files.list(
            Path.of(LaterReleasesTest.class.getResource("release-d1bd00d").toURI()).getParent())) {
      return folders.filter(folder -> Files.exists(folder.resolve("schema"))).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsHomeOpensAndItsEvidenceVerifies(Path fixture, @TempDir Path folder) throws Exception {
    String release = fixture.getFileName().toString();
    try (ReleasedHome home = new ReleasedHome(release, release)) {
      home.open(folder, home.text("schema").strip(), home.text("rows.sql.gz"));
      Caller first = home.first();

      assertThat(
              EvidenceVerifier.verify(home.text("evidence.json.gz").getBytes(UTF_8), home.key())
                  .problems())
          .isEmpty();
      ByteArrayOutputStream export = new ByteArrayOutputStream();
      home.get(LedgerProofs.class).export(first, TEAM).writeTo(export);
      assertThat(export.toString(UTF_8).lines().skip(1))
          .startsWith(home.text("ledger.jsonl.gz").lines().skip(1).toArray(String[]::new));
      Files.writeString(folder.resolve("ledger.jsonl"), home.text("ledger.jsonl.gz"));
      assertThat(
              verify(
                  folder,
                  "ledger",
                  "verify",
                  "ledger.jsonl",
                  "--signatures",
                  "--key",
                  fixture.resolve("ledger.key").toString()))
          .isZero();
      assertThat(home.get(Credentials.class).holderOf(home.token("home/token")).map(Caller::person))
          .contains(first.person());
      assertThat(
              home.get(TeamChanges.class)
                  .apply(first, teamFile(home), "team.yaml", null, true)
                  .changed())
          .isFalse();

      assertThat(home.get(Pages.class).list(first, TEAM, true).toString()).contains("Rounding");
      assertThat(home.get(Drafts.class).get(first, TEAM, "D-1").toString()).contains("weekly note");
      assertThat(home.get(Goals.class).get(first, TEAM, "G-1").toString()).contains("weekly note");
      assertThat(home.get(Schedules.class).list(first, TEAM)).hasSize(1);
      assertThat(home.get(Identities.class).get(first, TEAM).toString()).contains("released-team");

      home.requireMerged("T-1");
      home.approve("T-2");
      home.requireMerged("T-2");
      home.get(Steering.class).answer(first, TEAM, "T-3", "Plum.");
      home.drain("T-3");
      assertThat(home.task("T-3").state()).isEqualTo(TaskState.READY);
      TestTeam.refuses("halted", () -> home.approve("T-4"));
      assertThat(home.get(Audits.class).of(first, TEAM).findings()).isEmpty();
    }
  }

  private static int verify(Path folder, String... words) {
    return Main.run(
        List.of(words),
        Map.of(),
        folder,
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        System.err);
  }

  private static String teamFile(ReleasedHome home) {
    return home.get(Database.class)
        .call(
            home.first().organisation(),
            tx -> tx.one("select definition from team", row -> row.getString(1)));
  }
}
