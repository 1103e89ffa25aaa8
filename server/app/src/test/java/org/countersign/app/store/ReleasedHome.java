package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.runner.Folders;
import org.jboss.weld.environment.se.ContainerLifecycleObserver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** A home that a release wrote, opened by today's code on a PostgreSQL of its own. */
final class ReleasedHome implements AutoCloseable {
  static final String TEAM = "released";

  private final Path fixture;
  private final Path remote;
  private EmbeddedPostgres postgres;
  private WeldContainer services;
  private Caller first;

  /** The stored policy names its remote as /proc/self/cwd/target/REMOTE/remote.git. */
  ReleasedHome(String release, String remote) throws URISyntaxException {
    this.fixture = Path.of(ReleasedHome.class.getResource(release).toURI());
    this.remote = Path.of("target", remote).toAbsolutePath();
  }

  /** Puts the rows into that release's schema, and starts as a server does. */
  void open(Path folder, String schema, String rows) throws Exception {
    Folders.delete(remote);
    TestTeam.run(
        folder,
        "sh",
        "-c",
        "cp -r \"$0/home\" . && chmod -R go= home && git clone -q --bare -b main \"$0/remote.bundle\" \"$1/remote.git\"",
        fixture.toString(),
        remote.toString());
    Files.writeString(folder.resolve("home/token"), token("home/token"));
    Home home = new Home(folder.resolve("home"));
    postgres = EmbeddedPostgres.start(home);
    DatabaseSettings settings = DatabaseSettings.of(home);
    Migrations.of(settings).target(schema).load().migrate();
    try (Connection connection =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement statement = connection.createStatement()) {
      statement.execute(rows);
    }
    services = servicesOn(home);
    first = get(FirstPerson.class).ensure();
  }

  /** A container of its own, since the other tests share one on another home. */
  private static WeldContainer servicesOn(Home home) {
    String shared = System.setProperty("countersign.home", home.root().toString());
    try {
      WeldContainer container =
          new Weld("released")
              .skipShutdownHook()
              .addContainerLifecycleObserver(
                  ContainerLifecycleObserver.processAnnotatedType()
                      .notify(type -> {
                        if (type.getAnnotatedType()
                            .getJavaClass()
                            .getSimpleName()
                            .equals("Lifecycle")) {
                          type.veto();
                        }
                      }))
              .initialize();
      assertThat(container.select(Home.class).get()).isEqualTo(home);
      return container;
    } finally {
      if (shared != null) {
        System.setProperty("countersign.home", shared);
      }
    }
  }

  Caller first() {
    return first;
  }

  /** The newest. */
  VerifierKey key() throws IOException {
    return VerifierKey.parse(text("ledger.key").lines().findFirst().orElseThrow());
  }

  /** A token's file has a line break in it, so that this repository passes its own scanner. */
  String token(String name) throws IOException {
    return text(name).replace("\n", "");
  }

  void approve(String id) {
    get(TaskApprovals.class).approve(first, TEAM, id, task(id).head().hex(), null);
    drain(id);
  }

  void drain(String id) {
    for (int jobs = 0; task(id).state().isMoving(); jobs++) {
      assertThat(jobs).isLessThan(40);
      takeJobs().forEach(get(TaskJobs.class)::perform);
    }
  }

  private List<Job> takeJobs() {
    return Stream.of("run_job", "merge_job")
        .flatMap(lane ->
            get(Database.class)
                .inDirectory(tx ->
                    tx.list(
                        "delete from directory.%s where task_name <> 'schedule' returning task_instance"
                            .formatted(lane),
                        row -> row.getString(1).split("/", -1)))
                .stream())
        .map(id ->
            new Job(
                new TeamId(first.organisation(), UUID.fromString(id[1])),
                UUID.fromString(id[2]),
                Integer.parseInt(id[3])))
        .toList();
  }

  void requireMerged(String id) throws IOException {
    assertThat(task(id).state()).as(task(id).reason()).isEqualTo(TaskState.MERGED);
    byte[] evidence = get(Tasks.class).evidence(first, TEAM, id).getBytes(UTF_8);
    assertThat(EvidenceVerifier.verify(evidence, key()).problems()).isEmpty();
  }

  TaskView task(String id) {
    return get(Tasks.class).get(first, TEAM, id);
  }

  <T> T get(Class<T> service) {
    return services.select(service).get();
  }

  String text(String name) throws IOException {
    try (InputStream in = Files.newInputStream(fixture.resolve(name))) {
      return new String(
          (name.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes(), UTF_8);
    }
  }

  @Override
  public void close() {
    if (services != null) {
      get(Database.class).close();
      services.close();
    }
    if (postgres != null) {
      postgres.stop();
    }
  }
}
