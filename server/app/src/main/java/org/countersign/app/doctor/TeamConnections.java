package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Gatherers;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.team.ConnectionReport;

/** Tries one kind of connection for every team, as a task would reach it. */
@Service
final class TeamConnections {
  private static final int AT_ONCE = 8;

  private final AllTeams teams;
  private final Connections connections;

  @Inject
  TeamConnections(AllTeams teams, Connections connections) {
    this.teams = teams;
    this.connections = connections;
  }

  List<Check> checks(Caller operator, ConnectionReport.Kind kind) {
    return teams.seenBy(operator).stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, team -> checks(team, kind)))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<Check> checks(AllTeams.Team team, ConnectionReport.Kind kind) {
    String name = kind.word() + " " + team.label();
    try {
      return connections.testAll(team.id(), kind).stream()
          .map(report ->
              team.readable() ? inFull(name + "/" + report.name(), report) : byCode(name, report))
          .toList();
    } catch (Refusal refusal) {
      return List.of(Check.notDemonstrated(name, refusal.reason(), refusal.remedy()));
    }
  }

  private static Check inFull(String name, ConnectionReport report) {
    return report.works()
        ? Check.pass(name, report.detail())
        : Check.fail(
            name, report.detail(), "Mend it in the team's settings, where it can be tried again.");
  }

  private static Check byCode(String name, ConnectionReport report) {
    return report.works()
        ? Check.pass(name, "It works for a team that you may not read.")
        : Check.fail(
            name,
            "It fails with %s for a team that you may not read.".formatted(report.code()),
            "That team's admins see the cause when they try it in its settings.");
  }
}
