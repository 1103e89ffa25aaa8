package org.countersign.app.harness;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.team.Harness;

/** Puts a harness's pinned program into the home. The server never runs it outside a sandbox. */
public final class HarnessInstaller {
  private static final String STAGING = ".installing-";
  private static final Set<PosixFilePermission> FOR_ALL =
      PosixFilePermissions.fromString("rwxr-xr-x");

  /** A file lock keeps other processes out, but not this one's threads. */
  private static final Object ONE_AT_A_TIME = new Object();

  private final Path harnesses;
  private final Npm npm;
  private final String architecture;

  public HarnessInstaller(Home home) {
    this(home, CompanyNetwork.NONE);
  }

  public HarnessInstaller(Home home, CompanyNetwork network) {
    this(home, new Npm(List.of("npm"), network), System.getProperty("os.arch"));
  }

  HarnessInstaller(Home home, Npm npm, String architecture) {
    this.harnesses = home.harnesses().toAbsolutePath();
    this.npm = npm;
    this.architecture = architecture;
  }

  /** Whether the harness runs a program that has to be installed and mounted. */
  private static boolean needsInstalling(Harness harness) {
    return harness != Harness.COMMAND;
  }

  /** The pinned version, or {@code built-in}. */
  public String version(Harness harness) {
    return Harnesses.version(harness).orElse("built-in");
  }

  /** The folder to mount, which every user can read. Empty if there is none. */
  public Optional<Path> installed(Harness harness) {
    return installed(harness, version(harness));
  }

  Optional<Path> installed(Harness harness, String version) {
    return Optional.of(folder(harness, version))
        .filter(Files::isDirectory)
        .filter(folder ->
            Files.isExecutable(
                folder.resolve(Release.of(harness, version, architecture).program())));
  }

  /**
   * Installs the harness unless it is there. The folder appears whole or not at all.
   *
   * @throws Refusal if it cannot
   */
  public Path install(Harness harness) {
    return install(harness, version(harness));
  }

  Path install(Harness harness, String version) {
    if (!needsInstalling(harness)) {
      throw Refusal.badInput(
          "harness-built-in",
          "The %s harness is built in, so there is nothing to install.".formatted(harness.word()),
          "Make the bot's own program available through the repository's toolchain.");
    }
    try {
      if (installed(harness, version).isEmpty()) {
        installUnderLock(harness, version);
      }
      return folder(harness, version);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "harness-not-installed",
          "The harness cannot be written to %s (%s).".formatted(harnesses, e.getMessage()),
          "Check that the server may write there, and that 1 GiB is free.",
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.unavailable(
          "harness-not-installed", "The installation was interrupted.", "Try again.", e);
    }
  }

  private void installUnderLock(Harness harness, String version)
      throws IOException, InterruptedException {
    Release release = Release.of(harness, version, architecture);
    Files.createDirectories(harnesses);
    synchronized (ONE_AT_A_TIME) {
      try (FileChannel lock = FileChannel.open(harnesses.resolve(".lock"), CREATE, WRITE)) {
        lock.lock();
        if (installed(harness, version).isPresent()) {
          return;
        }
        try {
          Path staging = Files.createTempDirectory(harnesses, STAGING);
          publish(
              npm.fetch(release.name(), release.version(), staging).resolve(release.folder()),
              release,
              folder(harness, version));
        } finally {
          deleteStaging();
        }
      }
    }
  }

  private static void publish(Path fetched, Release release, Path folder) throws IOException {
    Path program = fetched.resolve(release.program());
    if (!Files.isRegularFile(program, NOFOLLOW_LINKS)) {
      throw Refusal.unavailable(
          "npm-failed",
          "npm finished, but the package holds no program named " + program.getFileName() + ".",
          "Check that npm's registry serves the package unchanged.");
    }
    try (Stream<Path> paths = Files.walk(fetched)) {
      for (Path path : paths.filter(each -> !Files.isSymbolicLink(each)).toList()) {
        // The sandbox may be another user, whatever the server's umask.
        Files.setPosixFilePermissions(path, FOR_ALL);
        try (FileChannel written = FileChannel.open(path)) {
          written.force(true);
        }
      }
    }
    delete(folder);
    Files.move(fetched, folder, ATOMIC_MOVE);
  }

  /** Includes what a killed server left. */
  private void deleteStaging() throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(harnesses, STAGING + "*")) {
      for (Path folder : folders) {
        delete(folder);
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    if (!Files.exists(folder, NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private Path folder(Harness harness, String version) {
    return harnesses.resolve(harness.word() + "-" + version);
  }
}
