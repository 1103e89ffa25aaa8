package org.countersign.app.task;

import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;
import org.jboss.weld.environment.se.ContainerLifecycleObserver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** The server's services on the test database, with no scheduler: a test runs each job itself. */
public final class Services {
  private static volatile WeldContainer container = services().initialize();

  private static final ScopedValue<WeldContainer> ELSEWHERE = ScopedValue.newInstance();

  private Services() {}

  /** Another installation, with a home and a PostgreSQL of its own. It starts at its first use. */
  private static final class Second {
    static final Home HOME = TestDatabase.start();
    static final WeldContainer CONTAINER = with(Map.of(Home.class, () -> HOME)).initialize();
  }

  /** While this thread does the work, every service is that of the second installation. */
  public static <T> T onSecond(Supplier<T> work) {
    return ScopedValue.where(ELSEWHERE, Second.CONTAINER).call(work::get);
  }

  public static <T> T onFirst(Supplier<T> work) {
    return ScopedValue.where(ELSEWHERE, container).call(work::get);
  }

  private static Database database() {
    return get(Database.class);
  }

  private static Weld services() {
    System.setProperty("countersign.home", TestDatabase.home().root().toString());
    return new Weld()
        .addContainerLifecycleObserver(
            ContainerLifecycleObserver.processAnnotatedType()
                .notify(type -> {
                  if (type.getAnnotatedType().getJavaClass().getSimpleName().equals("Lifecycle")) {
                    type.veto();
                  }
                }))
        .addContainerLifecycleObserver(
            ContainerLifecycleObserver.afterBeanDiscovery(found ->
                found
                    .addBean()
                    .beanClass(TestClock.class)
                    .types(Clock.class)
                    .scope(Singleton.class)
                    .alternative(true)
                    .priority(1)
                    .createWith(_ -> TestClock.CLOCK)));
  }

  /**
   * Runs a test on a server of its own, which starts with this {@code network.conf} and whose DNS
   * knows no name.
   */
  public static void withNetwork(String settings, Runnable test) throws IOException {
    Path file = Files.writeString(TestDatabase.home().networkSettings(), settings);
    try (Own _ =
        replacing(
            Map.of(Uplink.class, () -> new Uplink(get(CompanyNetwork.class), _ -> List.of())))) {
      test.run();
    } finally {
      Files.delete(file);
    }
  }

  /** A server of a test's own, until it is closed. */
  public record Own(WeldContainer own, WeldContainer usual) implements AutoCloseable {
    @Override
    public void close() {
      own.close();
      container = usual;
    }
  }

  /** Starts one with these parts in the place of the usual ones. */
  public static Own replacing(Map<Class<?>, Supplier<?>> parts) {
    Own own = new Own(with(parts).initialize(), container);
    container = own.own();
    return own;
  }

  private static Weld with(Map<Class<?>, Supplier<?>> parts) {
    return services()
        .addContainerLifecycleObserver(
            ContainerLifecycleObserver.afterBeanDiscovery(found ->
                parts.forEach((type, part) ->
                    found
                        .addBean()
                        .beanClass(type)
                        .types(type)
                        .scope(Singleton.class)
                        .alternative(true)
                        .priority(1)
                        .createWith(_ -> part.get()))));
  }

  public static <T> T get(Class<T> service) {
    return ELSEWHERE.orElse(container).select(service).get();
  }

  public static Caller newPerson(UUID organisation, boolean operator) {
    Caller caller = new Caller(organisation, UUID.randomUUID());
    database()
        .run(
            organisation,
            tx -> {
              if (operator) {
                get(Operators.class).add(tx, caller.person(), "test");
              } else {
                tx.update(
                    "insert into person (id, name, operator) values (?, 'test', false)",
                    caller.person());
              }
            });
    return caller;
  }

  /** Takes the organisation's jobs off the queue. */
  public static List<Job> takeJobs(UUID organisation) {
    String sql =
        """
        with runs as (delete from directory.run_job where task_instance like ? returning task_instance),
             merges as (delete from directory.merge_job where task_instance like ? returning task_instance)
        select * from runs union all select * from merges
        """;
    return database()
        .inDirectory(tx ->
            tx.list(
                sql,
                row -> row.getString(1).split("/", -1),
                organisation + "/%",
                organisation + "/%"))
        .stream()
        .map(id ->
            new Job(
                new TeamId(organisation, UUID.fromString(id[1])),
                UUID.fromString(id[2]),
                Integer.parseInt(id[3])))
        .toList();
  }
}
