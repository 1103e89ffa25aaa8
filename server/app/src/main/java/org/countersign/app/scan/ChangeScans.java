package org.countersign.app.scan;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.scan.Scanner;
import org.countersign.core.task.ScanResult;

/** Scans what a commit adds to its base. */
@Service
public final class ChangeScans {
  private final Database database;
  private final Decisions decisions;
  private final TeamKeys keys;

  @Inject
  ChangeScans(Database database, Decisions decisions, TeamKeys keys) {
    this.database = database;
    this.decisions = decisions;
    this.keys = keys;
  }

  public ScanResult of(Site site) {
    return site.git().additions(site.base(), site.commit(), tallies(site.lease().team())).result();
  }

  /** Each is empty, and knows the team's exemptions of now. Call it outside any transaction. */
  public Supplier<Tally> tallies(TeamId team) {
    return database.call(
        team.organisation(),
        tx -> {
          Scanner scanner = new Scanner(keys.fingerprintKey(tx, team));
          Map<String, String> exempt = decisions.standing(tx, team).exempted();
          return () -> new Tally(scanner, exempt);
        });
  }
}
