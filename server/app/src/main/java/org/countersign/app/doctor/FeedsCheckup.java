package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.threat.ThreatViews;
import org.countersign.core.doctor.Check;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatView;

/** Where each organisation's threat feeds stand. It fetches none. */
@Service
final class FeedsCheckup implements Checkup {

  private final Database database;
  private final AllTeams teams;
  private final ThreatViews views;

  @Inject
  FeedsCheckup(Database database, AllTeams teams, ThreatViews views) {
    this.database = database;
    this.teams = teams;
    this.views = views;
  }

  @Override
  public String subject() {
    return "feeds";
  }

  @Override
  public List<Check> run(Caller operator) {
    List<Check> checks = new ArrayList<>();
    for (UUID organisation : teams.organisations()) {
      ThreatView view = views.of(organisation);
      if (view.settings().mode() != ThreatSettings.Mode.OFF) {
        checks.add(judge("feeds " + database.call(organisation, AllTeams::organisationName), view));
      }
    }
    return checks;
  }

  private static Check judge(String name, ThreatView view) {
    String remedy =
        "An admin of that organisation fetches them, or imports a bundle, on the page Threat feeds.";
    if (view.problem() != null) {
      return Check.fail(name, view.problem(), remedy);
    }
    List<String> failing =
        view.feeds().stream()
            .filter(line -> line.failure() != null)
            .map(line -> line.feed().word())
            .toList();
    return failing.isEmpty()
        ? Check.pass(name, "The snapshots that checks rest on are fresh.")
        : Check.warn(
            name, "The last fetch failed for: %s.".formatted(String.join(", ", failing)), remedy);
  }
}
