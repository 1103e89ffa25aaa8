package org.countersign.app.api;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Everything under {@code /api/v1}. */
@ApplicationPath(Api.ROOT)
public class Api extends Application {
  static final String ROOT = "/api/v1";
  static final List<Class<?>> RESOURCES =
      List.of(
          InstallationResource.class,
          PeopleResource.class,
          OrganisationResource.class,
          TokenResource.class,
          TeamResource.class,
          KeyResource.class,
          IdentityResource.class,
          PeerResource.class,
          ConstitutionResource.class,
          FlowResource.class,
          PackResource.class,
          PackVersionResource.class,
          OrganisationPackResource.class,
          ErasureResource.class,
          CheckResource.class,
          ChatResource.class,
          ConnectionResource.class,
          ConnectorResource.class,
          TaskResource.class,
          NoteResource.class,
          DraftResource.class,
          IssueResource.class,
          HandoffResource.class,
          DecisionResource.class,
          McpResource.class,
          TaskFileResource.class,
          FileResource.class,
          GoalResource.class,
          OverviewResource.class,
          BudgetResource.class,
          PermitResource.class,
          DoctorResource.class,
          IntegrityResource.class,
          BackupResource.class,
          MasterKeyResource.class,
          MonitoringResource.class,
          RedTeamResource.class,
          CeilingResource.class,
          SandboxResource.class,
          ExemptionResource.class,
          ScheduleResource.class,
          PostResource.class,
          ImportResource.class,
          ExportResource.class,
          ExportPartResource.class,
          EarlierLedgerResource.class,
          PageResource.class,
          MemoryResource.class,
          QuarantineResource.class,
          ThreadResource.class,
          HaltResource.class,
          CallResource.class,
          RosterResource.class,
          WitnessResource.class,
          RequestResource.class,
          RecordResource.class,
          ThreatResource.class,
          NotificationResource.class,
          AdvisoryResource.class,
          EventResource.class,
          LedgerResource.class);

  @Override
  public Set<Class<?>> getClasses() {
    Set<Class<?>> classes = new HashSet<>(RESOURCES);
    classes.addAll(
        List.of(SignIn.class, Scopes.class, Idempotency.class, JsonBodies.class, Problems.class));
    return classes;
  }

  @Override
  public Map<String, Object> getProperties() {
    return Map.of("jersey.config.server.wadl.disableWadl", true);
  }
}
