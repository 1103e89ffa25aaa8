package org.countersign.app.witness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.witness.Wire.audit;
import static org.countersign.app.witness.Wire.carry;
import static org.countersign.app.witness.Wire.cosigned;
import static org.countersign.app.witness.Wire.keys;
import static org.countersign.app.witness.Wire.list;
import static org.countersign.app.witness.Wire.pair;
import static org.countersign.app.witness.Wire.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.Inbox;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.store.Database;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.InboxItem;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.Fork;
import org.countersign.core.witness.ForkVerification;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** An operator who holds every key puts the database's files and the kept checkpoints back. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
class RestoredDatabaseTest {
  private static final int LOST = 12;

  @TempDir Path folder;
  private Home home;
  private EmbeddedPostgres postgres;

  @BeforeEach
  void start() throws IOException {
    // Not below the test's folder, which PostgreSQL's own account cannot enter.
    home = new Home(Files.createTempDirectory("countersign restored "));
    postgres = EmbeddedPostgres.start(home);
  }

  @AfterEach
  void stop() {
    postgres.stop();
    Folders.delete(home.root());
  }

  @Test
  void aPeerCatchesALedgerThatWritesOnToASmallerAnEqualAndALargerSize() {

    Side witness = Side.of(folder, "witness", true);
    Map<Fork.Cause, Side> teams = new EnumMap<>(Fork.Cause.class);
    serve(() -> {
      for (Fork.Cause cause : Fork.Cause.values()) {
        Side team = Side.of(folder, cause.word().replace('_', '-'), false);
        team.pair(witness, TermsForm.UNCHANGED);
        witness.pair(team, TermsForm.UNCHANGED);
        thereAndBack(team, witness);
        teams.put(cause, team);
      }
    });
    Path backup = folder.resolve("backup");
    whileStopped("cp -a \"$0\" \"$1\"", backup);

    serve(() ->
        teams
            .values()
            .forEach(team -> {
              long size = write(team, LOST);
              thereAndBack(team, witness);
              assertThat(cosigned(team, witness)).isEqualTo(size);
            }));
    assertThat(list(witness).alarms()).isEmpty();
    whileStopped("rm -r \"$0\" && cp -a \"$1\" \"$0\"", backup);

    serve(() ->
        teams.forEach((cause, team) -> {
          long held = pair(witness, team).theirs().size();
          long before = cosigned(team, witness);
          long wanted =
              switch (cause) {
                case GONE_BACK -> held - LOST / 2;
                case OTHER_ROOT -> held;
                case FAILED_PROOF -> held + 3;
              };
          assertThat(write(team, wanted - list(team).size())).isEqualTo(wanted);
          assertThat(team.get(Audits.class).of(team.lead(), team.name()).findings())
              .as("the server itself sees nothing")
              .isEmpty();

          thereAndBack(team, witness);
          thereAndBack(team, witness);

          AlarmView found = list(witness).openWith(team.name()).getFirst();
          String file =
              witness.get(Witnessing.class).file(witness.lead(), witness.name(), found.id());
          assertThat(ForkVerification.of(file, keys(team)).cause()).isEqualTo(cause);
          assertThat(pair(witness, team).theirs().size()).isEqualTo(held);
          assertThat(list(team).alarms())
              .singleElement()
              .matches(told -> told.own() && told.proved() && told.held().equals(found.held()));
          assertThat(cosigned(team, witness)).isEqualTo(before);
          assertThat(audit(team, witness).valid()).isFalse();
        }));
    assertThat(witness.get(Inbox.class).of(witness.lead()).items())
        .filteredOn(item -> item.need() == InboxItem.Need.SETTLE_FORK)
        .hasSize(3);
  }

  private static void thereAndBack(Side team, Side witness) {
    carry(team, witness);
    carry(witness, team);
  }

  /** On a server that has just started. */
  private void serve(Runnable work) {
    try (Services.Own _ = Services.replacing(Map.of(Home.class, () -> home));
        Database _ = Services.get(Database.class)) {
      work.run();
    }
  }

  /** The script gets the home and the backup. */
  private void whileStopped(String script, Path backup) {
    postgres.stop();
    TestTeam.run(folder, "sh", "-c", script, home.root().toString(), backup.toString());
    postgres = EmbeddedPostgres.start(home);
  }
}
