package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.team.ConnectionReport;

/** Reads the tip of each repository's branch. It pushes nothing. */
@Service
final class RepositoriesCheckup implements Checkup {

  private final TeamConnections connections;

  @Inject
  RepositoriesCheckup(TeamConnections connections) {
    this.connections = connections;
  }

  @Override
  public String subject() {
    return "repositories";
  }

  @Override
  public List<Check> run(Caller operator) {
    return connections.checks(operator, ConnectionReport.Kind.REPOSITORY);
  }
}
