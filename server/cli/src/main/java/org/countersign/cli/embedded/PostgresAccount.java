package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/**
 * Whom PostgreSQL runs as. For an ordinary user, that user. It refuses root, so for root it gets a
 * user id that no account has ("nobody" is shared with other services). That id could not pass
 * through a closed folder such as the home, so it also gets a view of the file system in which
 * those folders are empty but for the way to its own files. Their real permissions stay.
 */
final class PostgresAccount {
  // Neither useradd nor systemd hands these out, and containers map them.
  private static final int FIRST_SPARE_ID = 65520;
  private static final int LAST_SPARE_ID = 65533;

  private PostgresAccount() {}

  /** Gives the folder to the account, and returns the words that run a program as it. */
  static List<String> prepare(Path folder, PostgresInstallation installation) throws IOException {
    if (!Processes.isRoot()) {
      return List.of();
    }
    int id = spareId();
    Path passwd = folder.resolve("passwd");
    HomeFiles.replace(passwd, "countersign:x:%d:%d::/:/bin/false\n".formatted(id, id));
    Files.setPosixFilePermissions(passwd, PosixFilePermissions.fromString("rw-r--r--"));

    List<String> words = new ArrayList<>(List.of("bwrap", "--ro-bind", "/", "/"));
    words.addAll(List.of("--dev-bind", "/dev", "/dev"));
    Path prefix = installation.bin().resolve("..").normalize();
    Stream.of(folder, prefix)
        .flatMap(path -> outermostClosedParent(path).stream())
        .distinct()
        .forEach(closed -> words.addAll(List.of("--tmpfs", closed.toString())));
    if (outermostClosedParent(prefix).isPresent()) {
      words.addAll(mount("--ro-bind", prefix));
    }
    words.addAll(mount("--bind", folder));
    words.addAll(List.of("--ro-bind", passwd.toString(), "/etc/passwd"));
    if (giveAway(folder, id)) {
      words.addAll(List.of("setpriv", "--reuid=" + id, "--regid=" + id, "--clear-groups"));
      words.addAll(List.of("--inh-caps=-all", "--no-new-privs"));
    } else {
      words.addAll(List.of("--unshare-user", "--uid", "" + id, "--gid", "" + id));
      words.addAll(List.of("--cap-drop", "ALL"));
    }
    return words;
  }

  /** Left to itself, bubblewrap would make the missing parents closed ones. */
  private static List<String> mount(String option, Path path) {
    String name = path.toString();
    return List.of("--dir", name, option, name, name);
  }

  /** False where root is the only user there is, as in a user namespace that maps one id. */
  private static boolean giveAway(Path folder, int id) throws IOException {
    try {
      Files.setAttribute(folder, "unix:uid", id);
    } catch (FileSystemException e) {
      return false;
    }
    // A home that was copied or restored belongs to root throughout.
    for (Path path : HomeFiles.tree(folder)) {
      Files.setAttribute(path, "unix:uid", id, LinkOption.NOFOLLOW_LINKS);
    }
    return true;
  }

  private static int spareId() {
    String accounts =
        HomeFiles.textOrEmpty(Path.of("/etc/passwd"))
            + HomeFiles.textOrEmpty(Path.of("/etc/group"));
    return IntStream.rangeClosed(FIRST_SPARE_ID, LAST_SPARE_ID)
        .filter(id -> !accounts.contains(":" + id + ":"))
        .findFirst()
        .orElseThrow(() ->
            Refusal.unavailable(
                "no-spare-user",
                "PostgreSQL does not run as root, and user ids %d to %d are all taken."
                    .formatted(FIRST_SPARE_ID, LAST_SPARE_ID),
                "Run Countersign as an ordinary user."));
  }

  private static Optional<Path> outermostClosedParent(Path path) {
    Path closed = null;
    for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
      if (!isOpen(parent)) {
        closed = parent;
      }
    }
    return Optional.ofNullable(closed);
  }

  private static boolean isOpen(Path folder) {
    try {
      Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(folder);
      return permissions.contains(PosixFilePermission.OTHERS_EXECUTE);
    } catch (IOException e) {
      return false;
    }
  }
}
