package org.countersign.app.store;

import java.util.List;
import javax.sql.DataSource;
import org.countersign.app.check.CheckRow;
import org.countersign.app.run.RunRow;
import org.countersign.app.task.TaskRow;
import org.countersign.app.team.TeamRow;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;

/** Hibernate, set up without the container, so that tests run the same code as the server. */
final class Entities {
  private static final List<Class<?>> ALL =
      List.of(TeamRow.class, TaskRow.class, RunRow.class, CheckRow.class);

  private Entities() {}

  static SessionFactory sessions(DataSource connections) {
    Configuration configuration =
        new Configuration().setPhysicalNamingStrategy(new PhysicalNamingStrategySnakeCaseImpl());
    configuration.getProperties().put(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, connections);
    configuration.setProperty(AvailableSettings.JAKARTA_VALIDATION_MODE, "none");
    configuration.setProperty(AvailableSettings.XML_MAPPING_ENABLED, false);
    configuration.setProperty(
        AvailableSettings.JTA_PLATFORM,
        "org.hibernate.engine.transaction.jta.platform.internal.NoJtaPlatform");
    ALL.forEach(configuration::addAnnotatedClass);
    return configuration.buildSessionFactory();
  }
}
