package org.countersign.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.backup.RestoreOrder;
import org.countersign.core.backup.Restored;
import org.countersign.core.serving.BackupSettings;
import org.countersign.core.text.TextFile;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/**
 * Restores into a home. All is first built in a folder of its own, and one rename decides that it
 * counts. What it then takes the place of is moved aside, and never deleted.
 */
public final class HomeRestore {
  private static final String STAGING = "restoring";
  private static final String READY = "restored-";
  private static final String REPLACED = "replaced-";
  private static final String PROGRAM = "org.countersign.app.backup.Restore";

  /** Fills the new home and its database. */
  public interface Unpacker {
    Restored unpack(RestoreOrder order) throws IOException;
  }

  /** A restore, and the folder with what it has replaced, if anything. */
  public record Done(Restored restored, @Nullable String replaced) {}

  private HomeRestore() {}

  public static boolean hasDatabase(Home home) {
    return Files.exists(EmbeddedPostgres.data(home));
  }

  /** The server's own classes do the work, since they hold the migrations. */
  public static Unpacker ofBuild(Map<String, String> environment) {
    Build build = Build.ofCheckout();
    return order -> {
      Path application = PayaraFolder.prepare(new Home(Path.of(order.home())), build).application();
      Path log = HomeFiles.freshLog(new Home(Path.of(order.home())), "restore");
      ProcessBuilder builder =
          new ProcessBuilder(
                  Payara.java(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-cp",
                  application + "/WEB-INF/lib/*",
                  PROGRAM)
              .redirectError(log.toFile());
      builder.environment().putAll(environment);
      builder.environment().put("LC_ALL", "C.UTF-8");
      Process process = builder.start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(Json.write(order).getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw Refusal.unavailable(
            "restore-failed",
            "The restore ended early, and nothing was replaced.",
            "%s says why.".formatted(log));
      }
      RestoreOrder.Answer answer =
          Json.read(output.lines().toList().getLast(), RestoreOrder.Answer.class);
      RestoreOrder.Failure no = answer.failure();
      if (no != null) {
        throw new Refusal(no.kind(), no.code(), no.reason(), no.remedy());
      }
      return Objects.requireNonNull(answer.restored());
    };
  }

  /**
   * The home's server must have been stopped.
   *
   * @param embedded whether the database is the home's own
   */
  public static Done into(
      Home given,
      Path file,
      Path key,
      List<Path> checkpoints,
      boolean embedded,
      Unpacker unpacker,
      Consumer<String> progress)
      throws IOException {
    Home home = new Home(HomeFiles.privateFolder(given.root()));
    Home staging = new Home(home.root().resolve(STAGING));
    RestoreOrder order =
        new RestoreOrder(
            file.toString(),
            key.toString(),
            staging.root().toString(),
            home.root().toString(),
            checkpoints.stream().map(Path::toString).toList());
    return HomeLock.holding(
        home,
        progress,
        () -> {
          finish(home);
          requireLeave(home);
          try {
            return new Done(stage(home, staging, order, embedded, unpacker), decide(home, staging));
          } finally {
            Files.deleteIfExists(home.restoreLeave());
            discard(staging);
          }
        });
  }

  /**
   * Completes a restore that had been decided when it was cut short, and clears one that had not.
   * The caller holds the home's lock, and nothing runs on it.
   */
  static void finish(Home home) throws IOException {
    discard(new Home(home.root().resolve(STAGING)));
    for (Path ready : children(home.root())) {
      String name = ready.getFileName().toString();
      if (name.matches(READY + "[0-9]{13}")) {
        moveIn(home, ready, home.root().resolve(name.replace(READY, REPLACED)));
      }
    }
  }

  private static void requireLeave(Home home) {
    if (!Payara.processes(home).isEmpty() || EmbeddedPostgres.isRunning(home)) {
      throw Refusal.refused(
          "already-running",
          "Something still runs on %s.".formatted(home.root()),
          "`down` stops it.");
    }
    if (hasDatabase(home) && !Files.exists(home.restoreLeave())) {
      throw notEmpty(home);
    }
  }

  public static Refusal notEmpty(Home home) {
    return Refusal.refused(
        "clearance-needed",
        "%s holds an installation, and only its running server can clear a restore over it."
            .formatted(home.root()),
        "Run `up` first. If it does not start, restore into a new home, with --home and --checkpoint %s."
            .formatted(home.checkpoints()));
  }

  private static Restored stage(
      Home home, Home staging, RestoreOrder order, boolean embedded, Unpacker unpacker)
      throws IOException {
    HomeFiles.privateFolder(staging.root());
    if (embedded) {
      EmbeddedPostgres.start(staging);
    }
    Restored restored = unpacker.unpack(order);
    EmbeddedPostgres.stop(staging);
    Files.deleteIfExists(staging.databaseSettings());
    HomeFiles.deleteTree(HomeFiles.logs(staging));
    // The key that the operator has put away must also open the next backups.
    Home ruling = Files.exists(home.backupSettings()) ? home : staging;
    if (BackupSettings.of(ruling, Files::readAllBytes, Map.of()).recipients().isEmpty()) {
      HomeFiles.replace(
          staging.backupKey(),
          TextFile.decode(Files.readAllBytes(Path.of(order.key())), order.key()));
    }
    // The home's settings are newer, or were written for this machine.
    for (Path part : children(staging.root())) {
      if ((Files.isRegularFile(part) || part.equals(staging.keySources()))
          && Files.exists(home.root().resolve(part.getFileName()))) {
        HomeFiles.deleteTree(part);
      }
    }
    // So that the home's own go aside, whatever the backup holds.
    HomeFiles.privateFolder(staging.checkpoints());
    HomeFiles.privateFolder(staging.storage());
    return restored;
  }

  private static @Nullable String decide(Home home, Home staging) throws IOException {
    long stamp = System.currentTimeMillis();
    HomeFiles.rename(staging.root(), home.root().resolve(READY + stamp));
    finish(home);
    Path replaced = home.root().resolve(REPLACED + stamp);
    return Files.exists(replaced) ? replaced.toString() : null;
  }

  private static void moveIn(Home home, Path ready, Path replaced) throws IOException {
    for (Path part : children(ready)) {
      Path place = home.root().resolve(part.getFileName());
      if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
        HomeFiles.rename(place, HomeFiles.privateFolder(replaced).resolve(part.getFileName()));
      }
      HomeFiles.rename(part, place);
    }
    Files.delete(ready);
  }

  private static void discard(Home staging) {
    if (Files.exists(staging.root())) {
      EmbeddedPostgres.stop(staging);
      Folders.delete(staging.root());
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }
}
