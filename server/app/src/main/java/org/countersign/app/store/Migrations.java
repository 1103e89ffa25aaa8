package org.countersign.app.store;

import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Brings the schema up to date, as the owner. */
final class Migrations {
  static final String SCHEMA = "countersign";

  private Migrations() {}

  static void run(DatabaseSettings settings) {
    of(settings).load().migrate();
  }

  static FluentConfiguration of(DatabaseSettings settings) {
    return Flyway.configure(Migrations.class.getClassLoader())
        .dataSource(settings.url(), settings.owner(), settings.ownerPassword())
        .schemas(SCHEMA)
        .placeholders(Map.of("app_role", '"' + settings.user().replace("\"", "\"\"") + '"'))
        .failOnMissingLocations(true)
        // Flyway would otherwise let this release loose on the database of a later one.
        .ignoreMigrationPatterns(new String[0]);
  }
}
