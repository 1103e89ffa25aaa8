package org.countersign.app.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.countersign.app.Service;
import org.countersign.app.backup.BeforeMigration;
import org.countersign.app.keys.Seals;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.hibernate.SessionFactory;
import org.jspecify.annotations.Nullable;

/**
 * The only way to the tables. A transaction names its organisation when it begins and keeps it to
 * the end, so no query can run outside one, or under a tenant that was changed half-way.
 */
@Service
public final class Database implements AutoCloseable {
  private static final int MOST_TRIES = 4;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final HikariDataSource pool;
  private final Seals seals;
  private @Nullable SessionFactory sessions;

  @Inject
  public Database(Home home) {
    this(DatabaseSettings.of(home), home);
  }

  /** For a server: it migrates if it has the owner's password, and else needs that done. */
  Database(DatabaseSettings settings, Home home) {
    this(settings, new Seals(new WrappingKeys(home)));
    try {
      if (settings.owner() == null) {
        Migrations.requireCurrent(pool);
      } else {
        Migrations.run(settings, asOwner -> BeforeMigration.ofServer(home, asOwner));
      }
      requireConfinedRole(settings.user());
      var _ = sessions();
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /** For the gateway's own process: it never migrates, and starts Hibernate only if asked. */
  public static Database plain(DatabaseSettings settings, Home home) {
    Database database = new Database(settings, new Seals(new WrappingKeys(home)));
    try {
      database.requireConfinedRole(settings.user());
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private Database(DatabaseSettings settings, Seals seals) {
    this.seals = seals;
    HikariConfig config = new HikariConfig();
    config.setPoolName("countersign");
    config.setDriverClassName(org.postgresql.Driver.class.getName());
    config.setJdbcUrl(settings.url());
    config.setUsername(settings.user());
    config.setPassword(settings.password());
    config.setSchema(Migrations.SCHEMA);
    config.setMinimumIdle(2);
    config.setMaximumPoolSize(20);
    config.setConnectionTimeout(10_000);
    try {
      pool = new HikariDataSource(config);
    } catch (PoolInitializationException e) {
      throw Connecting.refusal(settings, Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** Runs the work in one transaction that sees only this organisation's rows. */
  public <T> T call(UUID organisation, Function<Tx, T> work) {
    return transact(organisation, work);
  }

  public void run(UUID organisation, Consumer<Tx> work) {
    var _ =
        transact(
            organisation,
            tx -> {
              work.accept(tx);
              return true;
            });
  }

  /**
   * Like {@link #call}, and tries again for some seconds while the database fails. For results that
   * were dear to get; the work must be safe to repeat.
   */
  public <T> T insist(UUID organisation, Function<Tx, T> work) {
    for (int tries = 1; tries < MOST_TRIES; tries++) {
      try {
        return call(organisation, work);
      } catch (StoreException | PersistenceException e) {
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
    return call(organisation, work);
  }

  /** Runs the work in one transaction that sees no organisation, and so only the directory. */
  public <T> T inDirectory(Function<Tx, T> work) {
    return transact(null, work);
  }

  public List<UUID> organisations() {
    String sql = "select organisation_id from directory.organisation";
    return inDirectory(tx -> tx.list(sql, row -> row.getObject(1, UUID.class)));
  }

  /** For the scheduler, whose tables are in the directory. */
  public DataSource connections() {
    return pool;
  }

  public HikariPoolMXBean usage() {
    return pool.getHikariPoolMXBean();
  }

  public boolean answers() {
    try (Connection connection = pool.getConnection()) {
      return connection.isValid(2);
    } catch (SQLException e) {
      return false;
    }
  }

  private <T> T transact(@Nullable UUID organisation, Function<Tx, T> work) {
    T result;
    Tx tx;
    // The pool rolls back whatever was not committed when the connection returns to it.
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      tx =
          new Tx(
              connection,
              () -> sessions().withOptions().connection(connection).openSession(),
              seals::vouches);
      try {
        if (organisation != null) {
          tx.enter(organisation);
        }
        result = work.apply(tx);
        tx.commit();
      } finally {
        tx.release();
      }
    } catch (SQLException e) {
      throw new StoreException(e);
    }
    tx.committed();
    return result;
  }

  private synchronized SessionFactory sessions() {
    if (sessions == null) {
      sessions = Entities.sessions(pool);
    }
    return sessions;
  }

  private void requireConfinedRole(String role) {
    if (inDirectory(Database::isUnconfined)) {
      throw unconfined(role);
    }
  }

  /** Whether row-level security does not bind the transaction's role, or it could lift it. */
  public static boolean isUnconfined(Tx tx) {
    String sql =
        """
        select rolsuper or rolbypassrls
            or exists (select from pg_tables
                       where schemaname = 'countersign' and pg_has_role(tableowner, 'member'))
        from pg_roles where rolname = current_user
        """;
    return tx.one(sql, row -> row.getBoolean(1));
  }

  static Refusal unconfined(String role) {
    return Refusal.badInput(
        "bad-database-setting",
        "The database role %s owns the tables or bypasses row-level security.".formatted(role),
        "Serve as a role that does neither.");
  }

  @Override
  public synchronized void close() {
    if (sessions != null) {
      sessions.close();
    }
    pool.close();
  }
}
