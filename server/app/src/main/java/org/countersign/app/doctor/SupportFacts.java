package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.SupportBundle;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;

/** The server's part of a support bundle. A setting shows as on or off, and never by its value. */
@Service
public final class SupportFacts {
  private final Database database;
  private final Operators operators;
  private final AllTeams teams;
  private final ServerSettings server;
  private final RunnerSettings runner;
  private final CompanyNetwork network;
  private final RecentFaults faults;
  private final Clock clock;

  @Inject
  SupportFacts(
      Database database,
      Operators operators,
      AllTeams teams,
      ServerSettings server,
      RunnerSettings runner,
      CompanyNetwork network,
      RecentFaults faults,
      Clock clock) {
    this.database = database;
    this.operators = operators;
    this.teams = teams;
    this.server = server;
    this.runner = runner;
    this.network = network;
    this.faults = faults;
    this.clock = clock;
  }

  public SupportBundle.ServerFacts of(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    return new SupportBundle.ServerFacts(
        clock.instant(), versions(), settings(), counts(), faults.list());
  }

  private Map<String, String> versions() {
    Map<String, String> versions = new TreeMap<>();
    versions.put("countersign", release());
    versions.put("java", Runtime.version().toString());
    versions.put("kernel", System.getProperty("os.version"));
    versions.put("processor", System.getProperty("os.arch"));
    versions.put("postgresql", database.inDirectory(DatabaseCheckup::version));
    versions.put(
        "schema",
        database.inDirectory(tx ->
            tx.one(
                "select max(version::integer)::text from flyway_schema_history",
                row -> row.getString(1))));
    return versions;
  }

  private static String release() {
    Properties build = new Properties();
    try (InputStream in =
        Refusal.class.getResourceAsStream(
            "/META-INF/maven/org.countersign/countersign-core/pom.properties")) {
      if (in != null) {
        build.load(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return build.getProperty("version", "unknown");
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    settings.put("runner", runner.runner().word());
    settings.put("parallel_runs", String.valueOf(runner.parallelRuns()));
    settings.put("tls", String.valueOf(server.isBehindTls()));
    settings.put("sub_path", String.valueOf(!server.subPath().isEmpty()));
    settings.put("identity_provider", String.valueOf(server.oidc() != null));
    settings.put("proxy", String.valueOf(network.proxy() != null));
    settings.put("own_authorities", String.valueOf(!network.authorities().isEmpty()));
    return settings;
  }

  private Map<String, Long> counts() {
    String sql =
        """
        select 'organisations', count(*) from organisation
        union all select 'teams', count(*) from team
        union all select 'people', count(*) from person
        union all select 'tasks.' || lower(state), count(*) from task group by state
        union all select 'runs.' || lower(status), count(*) from run group by status
        """;
    Map<String, Long> counts = new TreeMap<>();
    for (UUID organisation : teams.organisations()) {
      database
          .call(
              organisation, tx -> tx.list(sql, row -> Map.entry(row.getString(1), row.getLong(2))))
          .forEach(count -> counts.merge(count.getKey(), count.getValue(), Long::sum));
    }
    Runtime runtime = Runtime.getRuntime();
    counts.put("processors", (long) runtime.availableProcessors());
    counts.put("heap_used", runtime.totalMemory() - runtime.freeMemory());
    counts.put("heap_limit", runtime.maxMemory());
    return counts;
  }
}
