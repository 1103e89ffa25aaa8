package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.team.ConnectionReport;

/** Tries each provider's address and key with an empty request, which costs nothing. */
@Service
final class ProvidersCheckup implements Checkup {

  private final TeamConnections connections;

  @Inject
  ProvidersCheckup(TeamConnections connections) {
    this.connections = connections;
  }

  @Override
  public String subject() {
    return "providers";
  }

  @Override
  public List<Check> run(Caller operator) {
    return connections.checks(operator, ConnectionReport.Kind.PROVIDER);
  }
}
