package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.SandboxPaths;

/**
 * A toolchain folder that may be shown to a bot.
 *
 * @param path where the bot finds it
 * @param real the same with links resolved
 */
record Toolchain(Path path, Path real) {
  /** These hold far more than a toolchain, though one may lie inside. */
  private static final List<String> TOO_WIDE =
      List.of("/", "/home", "/root", "/tmp", "/var", "/var/lib", "/var/tmp", "/var/home");

  /** These hold the host's settings and sockets, or are the sandbox's own. */
  private static final List<String> CLOSED =
      List.of(
          "/etc",
          "/proc",
          "/sys",
          "/dev",
          "/run",
          "/countersign",
          SandboxPaths.WORKSPACE,
          SandboxPaths.HOME);

  static Toolchain check(Path given, Path home, boolean root) throws IOException {
    Path path = given.normalize();
    if (!path.isAbsolute() || path.toString().contains(":")) {
      throw refused(given, "is not an absolute path that can go on PATH");
    }
    refuseIfTooWide(given, path, home);
    if (!Files.isDirectory(path)) {
      throw Refusal.unavailable(
          "toolchain-missing",
          "The toolchain " + given + " is not a folder on the server.",
          "Install it there, or correct `toolchain` in the team file.");
    }
    Path real = path.toRealPath();
    refuseIfTooWide(given, real, home);
    if (root
        && !Files.getPosixFilePermissions(real)
            .containsAll(
                Set.of(PosixFilePermission.OTHERS_READ, PosixFilePermission.OTHERS_EXECUTE))) {
      throw Refusal.unavailable(
          "toolchain-unreadable",
          "The toolchain " + given + " is closed to other users, and a bot does not run as root.",
          "Run: chmod -R o+rX " + Shell.quote(real));
    }
    // Nothing can be mounted on a link in a program folder, and it may lead through unseen ones.
    return new Toolchain(FileView.inProgramFolder(path) ? real : path, real);
  }

  private static void refuseIfTooWide(Path given, Path path, Path home) {
    if (path.startsWith(home) || home.startsWith(path)) {
      throw refused(given, "holds the server's home or lies inside it");
    }
    boolean personal =
        Path.of(System.getProperty("user.home", "/")).startsWith(path)
            || Path.of("/home").equals(path.getParent());
    if (personal
        || TOO_WIDE.contains(path.toString())
        || CLOSED.stream().anyMatch(path::startsWith)) {
      throw refused(given, "would show a bot more of this machine than programs");
    }
  }

  /** The places at which it has to be mounted. */
  List<Path> mountPoints() {
    return Stream.of(real, path).distinct().filter(at -> !FileView.inProgramFolder(at)).toList();
  }

  private static Refusal refused(Path given, String why) {
    return Refusal.refused(
        "toolchain-refused",
        "The toolchain " + given + " " + why + ".",
        "Name the folder of the tool itself, such as /opt/jdk.");
  }
}
