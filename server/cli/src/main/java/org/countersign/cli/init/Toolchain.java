package org.countersign.cli.init;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;

/** Decides which installations a sandbox must be given. */
final class Toolchain {
  private static final List<String> DEFAULT_FOLDERS = List.of("/usr/local/bin", "/usr/bin");

  private Toolchain() {}

  /** The installation of a program that lies in a {@code bin} folder, after all links. */
  static Optional<Path> above(Path program) {
    return real(program).map(Path::getParent).filter(p -> p.endsWith("bin")).map(Path::getParent);
  }

  static Optional<Path> real(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  /** Whether a sandbox finds this installation of the program by itself. */
  static boolean isDefault(Path installation, String program) {
    return installation.startsWith("/usr")
        && DEFAULT_FOLDERS.stream()
            .flatMap(folder -> real(Path.of(folder, program)).stream())
            .findFirst()
            .filter(file -> file.startsWith(installation))
            .isPresent();
  }

  /** Whether showing the folder to bots would show them the user's own data as well. */
  static boolean holdsUserData(Path folder, Invocation invocation) {
    Path user = invocation.userHome();
    return Stream.of(user, user.resolve(".local"), invocation.home().root())
        .map(own -> real(own).orElse(own))
        .anyMatch(own -> own.startsWith(folder));
  }
}
