package org.countersign.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** The machine's own PostgreSQL, run on a home's data for that home alone. */
public final class EmbeddedPostgres {
  private static final String DATABASE = "countersign";
  private static final String OWNER = "countersign_owner";
  private static final String USER = "countersign_app";
  private static final Set<String> PROGRAMS = Set.of("postgres", "initdb", "bwrap");
  private static final Duration START_PATIENCE = Duration.ofMinutes(5);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(60);
  private static final int PORT_ATTEMPTS = 3;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Given on the command line, where no configuration file overrides them. */
  private static final List<String> SETTINGS =
      List.of(
          "listen_addresses=" + Ports.LOOPBACK,
          "unix_socket_directories=",
          "fsync=on",
          "synchronous_commit=on",
          "full_page_writes=on",
          "password_encryption=scram-sha-256",
          // Segments in /dev/shm would outlive a kill.
          "dynamic_shared_memory_type=mmap",
          "log_checkpoints=off",
          // A failed statement may hold a password or a brief.
          "log_min_error_statement=panic");

  private final Home home;
  private final Path folder;
  private final String mark;
  private final PostgresInstallation installation;
  private final List<String> asAccount;

  private EmbeddedPostgres(Home home, PostgresInstallation installation) throws IOException {
    this.home = home;
    this.installation = installation;
    this.folder = HomeFiles.privateFolder(folder(home));
    this.mark = HomeFiles.mark(folder);
    this.asAccount = PostgresAccount.prepare(folder, installation);
  }

  /**
   * Returns once the database accepts connections as {@link Home#databaseSettings} describes. The
   * port and the passwords are new at each start. What an earlier start left running is stopped.
   */
  public static EmbeddedPostgres start(Home home) {
    PostgresInstallation installation = PostgresInstallation.forHome(home);
    try {
      Home real = new Home(HomeFiles.privateFolder(home.root()));
      stop(real);
      EmbeddedPostgres postgres = new EmbeddedPostgres(real, installation);
      if (!Files.exists(data(real))) {
        postgres.setUp();
      }
      postgres.serve();
      return postgres;
    } catch (IOException e) {
      stop(home);
      throw Refusal.unavailable(
          "postgres-failed",
          "PostgreSQL could not be started in %s: %s.".formatted(home.root(), e),
          "Run `countersign doctor`.",
          e);
    }
  }

  /** Ends every process of this database, and keeps its data. */
  public void stop() {
    stop(home);
  }

  static void stop(Home home) {
    Optional<ProcessHandle> postmaster = postmaster(home);
    // A fast shutdown: SIGTERM would wait for every client to leave.
    if (postmaster.isPresent() && Processes.interrupt(postmaster.get())) {
      Processes.awaitEnd(List.of(postmaster.get()), STOP_PATIENCE);
    }
    Processes.kill(processes(home));
  }

  static boolean isRunning(Home home) {
    return postmaster(home).isPresent();
  }

  /** The parent of the database's other processes. */
  static Optional<ProcessHandle> postmaster(Home home) {
    String pid = postmasterFile(home).stream().findFirst().orElse("");
    return processes(home).stream().filter(p -> pid.equals(Long.toString(p.pid()))).findFirst();
  }

  /** PostgreSQL shows its cluster's name, which is the mark, in the title of each process. */
  static List<ProcessHandle> processes(Home home) {
    try {
      String mark = HomeFiles.mark(folder(home));
      return Processes.matching(process ->
          PROGRAMS.contains(Processes.read(process, "comm").strip())
              && Processes.read(process, "cmdline").contains(mark));
    } catch (IOException neverStarted) {
      return List.of();
    }
  }

  static Path data(Home home) {
    return folder(home).resolve("data");
  }

  private static Path folder(Home home) {
    return home.root().resolve("postgres");
  }

  private static List<String> postmasterFile(Home home) {
    return HomeFiles.textOrEmpty(data(home).resolve("postmaster.pid")).lines().toList();
  }

  /** Works in a draft folder, so that the data folder is either complete or absent. */
  private void setUp() throws IOException {
    Path drafts = folder.resolve("draft");
    HomeFiles.deleteTree(drafts);
    Path draft = drafts.resolve(mark);
    run(
        command(
            "initdb",
            List.of(
                "--pgdata=" + draft,
                "--username=postgres",
                "--auth=reject",
                "--encoding=UTF8",
                // Other locales may sort differently after an upgrade, which breaks indexes.
                "--locale=C",
                "--data-checksums")),
        "");
    Files.writeString(
        draft.resolve("pg_hba.conf"),
        "host %s %s,%s %s/32 scram-sha-256\n".formatted(DATABASE, OWNER, USER, Ports.LOOPBACK));
    execute(
        draft,
        "postgres",
        """
        create role %2$s login nosuperuser nobypassrls
        create role %3$s login nosuperuser nobypassrls
        create database %1$s owner %2$s
        revoke all on database %1$s from public
        grant connect on database %1$s to %3$s
        """
            .formatted(DATABASE, OWNER, USER));
    execute(
        draft,
        DATABASE,
        """
        alter schema public owner to %s
        revoke create on schema public from public
        """
            .formatted(OWNER));
    HomeFiles.rename(draft, data(home));
    Files.delete(drafts);
  }

  private void serve() throws IOException {
    // None of its processes runs, but the id in this file may by now be another program's.
    Files.deleteIfExists(data(home).resolve("postmaster.pid"));
    String ownerPassword = newPassword();
    String password = newPassword();
    execute(
        data(home),
        DATABASE,
        "alter role %s password '%s'\nalter role %s password '%s'\n"
            .formatted(OWNER, ownerPassword, USER, password));
    int port = listen();
    HomeFiles.replace(
        home.databaseSettings(),
        """
        url=jdbc:postgresql://%s:%d/%s
        owner=%s
        owner_password=%s
        user=%s
        password=%s
        """
            .formatted(Ports.LOOPBACK, port, DATABASE, OWNER, ownerPassword, USER, password));
  }

  private int listen() throws IOException {
    for (int attempt = 1; ; attempt++) {
      int port = Ports.free(0);
      Path log = HomeFiles.freshLog(home, "postgres");
      List<String> arguments = settings(data(home));
      arguments.add("--port=" + port);
      Process process =
          command("postgres", arguments)
              .redirectInput(new File("/dev/null"))
              .redirectOutput(log.toFile())
              .start();
      Processes.await(() -> isReady() || !process.isAlive(), START_PATIENCE);
      if (isReady()) {
        return port;
      }
      stop();
      String output = HomeFiles.textOrEmpty(log);
      // Another program may take the port between our look and PostgreSQL's bind.
      if (attempt == PORT_ATTEMPTS || !output.contains("could not bind")) {
        throw failure(output);
      }
    }
  }

  private boolean isReady() {
    return postmasterFile(home).stream().anyMatch(line -> line.strip().equals("ready"));
  }

  /** Runs one statement a line in single-user mode, so the superuser never needs a way in. */
  private void execute(Path data, String database, String statements) throws IOException {
    List<String> arguments = settings(data);
    arguments.addFirst("--single");
    arguments.addAll(List.of("--exit_on_error=on", database));
    run(command("postgres", arguments), statements);
  }

  private List<String> settings(Path data) {
    List<String> arguments = new ArrayList<>(List.of("-D", data.toString()));
    arguments.add("--cluster_name=" + mark);
    SETTINGS.forEach(setting -> arguments.add("--" + setting));
    return arguments;
  }

  /** In a session of its own, so that Ctrl-C does not stop the database before the server. */
  private ProcessBuilder command(String program, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of("setsid"));
    words.addAll(asAccount);
    words.add(installation.program(program).toString());
    words.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(words).directory(new File("/")).redirectErrorStream(true);
    builder.environment().keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH"));
    builder.environment().put("TZ", "UTC");
    return builder;
  }

  private void run(ProcessBuilder command, String input) throws IOException {
    Process process = command.start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException endedEarly) {
      throw failure(new String(process.getInputStream().readAllBytes(), UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw failure(output);
    }
  }

  private Refusal failure(String output) {
    List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
    return Refusal.unavailable(
        "postgres-failed",
        "PostgreSQL did not start in %s: %s"
            .formatted(
                folder,
                String.join(" ", lines.subList(Math.max(0, lines.size() - 4), lines.size()))),
        "Remove that cause and try again; `countersign doctor` checks the machine.");
  }

  private static String newPassword() {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
