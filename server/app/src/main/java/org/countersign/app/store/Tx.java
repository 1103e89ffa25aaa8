package org.countersign.app.store;

import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/** One transaction. Rows that change are entities; rows that are only appended use plain SQL. */
public final class Tx {
  private static final Logger LOG = Logger.getLogger(Tx.class.getName());

  /** Reads the row at which a result stands. */
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Supplier<Session> opener;
  private final BiPredicate<@Nullable String, String> seals;
  private final List<Runnable> beforeCommit = new ArrayList<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final Map<Object, Object> held = new HashMap<>();
  private @Nullable UUID organisation;
  private @Nullable Session session;

  Tx(Connection connection, Supplier<Session> opener, BiPredicate<@Nullable String, String> seals) {
    this.seals = seals;
    this.connection = connection;
    this.opener = opener;
  }

  /** For plain SQL on a connection outside the pool. */
  static Tx bare(Connection connection) {
    return new Tx(
        connection,
        () -> {
          throw new IllegalStateException("This connection has no entities.");
        },
        (_, _) -> false);
  }

  public UUID organisation() {
    return Objects.requireNonNull(organisation, "This transaction sees only the directory.");
  }

  public EntityManager em() {
    if (session == null) {
      session = opener.get();
      session.beginTransaction();
    }
    return session;
  }

  /** Runs a statement, and returns the number of rows that it changed. */
  public int update(String sql, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  public <T> List<T> list(String sql, Row<T> reader, @Nullable Object... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(reader.read(rows));
      }
      return found;
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  public <T> Optional<T> first(String sql, Row<T> reader, @Nullable Object... parameters) {
    return list(sql, reader, parameters).stream().findFirst();
  }

  /** For a query that always has a row. */
  public <T> T one(String sql, Row<T> reader, @Nullable Object... parameters) {
    return first(sql, reader, parameters).orElseThrow();
  }

  /** Whether the server made this seal of a row, for this claim. */
  public boolean vouches(@Nullable String seal, String claim) {
    return seals.test(seal, claim);
  }

  /** Waits for a lock of this name, and holds it until the transaction ends. */
  public void lock(String name) {
    one("select pg_advisory_xact_lock(hashtextextended(?, 0))", row -> true, name);
  }

  /** Keeps something, such as what a lock guards, for as long as the transaction lasts. */
  public void hold(Object name, Object value) {
    held.put(name, value);
  }

  public <T> Optional<T> held(Object name, Class<T> type) {
    return Optional.ofNullable(type.cast(held.get(name)));
  }

  /** Works out something that cannot change only once in the transaction. */
  public <T> T once(Object name, Class<T> type, Supplier<T> work) {
    T value = held(name, type).orElseGet(work);
    hold(name, value);
    return value;
  }

  /** Runs last in the transaction, which rolls back if it throws. */
  public void beforeCommit(Runnable action) {
    beforeCommit.add(action);
  }

  /** Runs once the commit is durable. A crash may lose it, and its failure undoes nothing. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    if (session != null) {
      session.flush();
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      statement.setObject(i + 1, value instanceof Instant t ? t.atOffset(ZoneOffset.UTC) : value);
    }
    return statement;
  }

  void enter(UUID tenant) {
    organisation = tenant;
    one("select set_config('app.tenant', ?, true)", row -> true, tenant.toString());
  }

  void commit() throws SQLException {
    beforeCommit.forEach(Runnable::run);
    if (session != null) {
      session.getTransaction().commit();
    } else {
      connection.commit();
    }
  }

  void release() {
    if (session != null) {
      try (Session open = session) {
        if (open.getTransaction().isActive()) {
          open.getTransaction().rollback();
        }
      }
    }
  }

  void committed() {
    for (Runnable action : afterCommit) {
      try {
        action.run();
      } catch (RuntimeException e) {
        LOG.log(Level.SEVERE, "A step after a commit failed.", e);
      }
    }
  }
}
