package org.countersign.runner;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;

/** Every file that a sandbox sees, as arguments to bubblewrap. */
final class FileView {
  static final String INIT = "/countersign/runner/init";
  static final String STANDARD_INPUT = "/countersign/runner/input";
  static final String GATEWAY_SOCKET = "/countersign/runner/gateway";

  static final int BOT_ID = 1000;

  private static final List<String> PROGRAM_FOLDERS =
      List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32");

  /** What programs need from /etc, and what holds no credential. */
  private static final List<String> SETTINGS =
      List.of(
          "alternatives",
          "ca-certificates",
          "crypto-policies",
          "fonts",
          "ld.so.cache",
          "m2.conf",
          "maven/logging",
          "maven/m2.conf",
          "mime.types",
          "os-release",
          "pki/ca-trust",
          "pki/java",
          "pki/tls/cert.pem",
          "pki/tls/certs",
          "pki/tls/openssl.cnf",
          "protocols",
          "services",
          "ssl/ca-bundle.pem",
          "ssl/cert.pem",
          "ssl/certs",
          "ssl/openssl.cnf");

  private static final String VERSIONED_SETTINGS = "{java,java-*,python3*,ld-musl-*}";

  /** Where a tool's installation keeps registry passwords, and what a bot reads there instead. */
  private static final Map<String, String> TOOL_CREDENTIALS =
      Map.of("etc/npmrc", "", "conf/settings.xml", "<settings/>\n");

  private final List<String> arguments = new ArrayList<>();
  private final Stage stage;
  private final boolean root;

  FileView(Stage stage, boolean root) {
    this.stage = stage;
    this.root = root;
  }

  static boolean inProgramFolder(Path path) {
    return PROGRAM_FOLDERS.stream().anyMatch(path::startsWith);
  }

  /** The folders that are kept in memory: the temporary ones, and any that the spec leaves out. */
  static List<String> memoryFolders(SandboxSpec spec) {
    return Stream.of("/tmp", "/var/tmp", "/dev/shm", SandboxPaths.HOME, SandboxPaths.WORKSPACE)
        .filter(folder -> spec.mounts().stream().noneMatch(m -> m.target().equals(folder)))
        .toList();
  }

  List<String> arguments(
      SandboxSpec spec, List<Toolchain> toolchains, Path home, String init, boolean sizesTmpfs)
      throws IOException {
    showPrograms();
    showSettings();
    add("--proc", "/proc");
    add("--dev", "/dev");
    for (String file : List.of("/proc/cmdline", "/proc/keys")) {
      if (Files.exists(Path.of(file))) {
        write(file, "");
      }
    }
    for (String folder : memoryFolders(spec)) {
      if (sizesTmpfs) {
        add("--size", Math.max(1, spec.limits().memory().value() / 2));
      }
      add("--tmpfs", folder);
    }
    showToolchains(toolchains);
    hideFolders(List.of(home, Path.of("/usr/etc"), Path.of("/usr/local/etc")));
    for (Mount mount :
        spec.mounts().stream().sorted(Comparator.comparing(Mount::target)).toList()) {
      add(mount.writable() ? "--bind" : "--ro-bind", stage.source(mount.source()), mount.target());
    }
    add("--ro-bind", stage.source(spec.gatewaySocket()), GATEWAY_SOCKET);
    Path input = spec.standardInput();
    add("--ro-bind", input == null ? stage.text("") : stage.copy(input), STANDARD_INPUT);
    write(INIT, init);
    // Through a writable /proc/PID/mem, a bot could rewrite the process that reports its status.
    add("--remount-ro", "/proc");
    add("--remount-ro", "/dev");
    add("--remount-ro", "/");
    return arguments;
  }

  private void showPrograms() throws IOException {
    for (String name : PROGRAM_FOLDERS) {
      Path folder = Path.of(name);
      if (Files.isSymbolicLink(folder)) {
        add("--symlink", Files.readSymbolicLink(folder), folder);
      } else if (Files.isDirectory(folder)) {
        add("--ro-bind", folder, folder);
      }
    }
  }

  private void showSettings() throws IOException {
    Path etc = Path.of("/etc");
    List<Path> wanted = new ArrayList<>(SETTINGS.stream().map(etc::resolve).toList());
    try (DirectoryStream<Path> versioned = Files.newDirectoryStream(etc, VERSIONED_SETTINGS)) {
      versioned.forEach(wanted::add);
    }
    for (Path setting : wanted) {
      if (Files.exists(setting) && botReaches(setting.toRealPath(), etc.getRoot())) {
        add("--ro-bind", setting, setting);
      }
    }
    for (Map.Entry<String, String> setting : OwnSettings.of(BOT_ID, BOT_ID).entrySet()) {
      write("/etc/" + setting.getKey(), setting.getValue());
    }
  }

  private void showToolchains(List<Toolchain> toolchains) throws IOException {
    List<Path> shown = new ArrayList<>();
    for (Toolchain toolchain :
        toolchains.stream().sorted(Comparator.comparing(Toolchain::path)).toList()) {
      for (Path point : toolchain.mountPoints()) {
        if (shown.stream().noneMatch(point::startsWith)) {
          add("--ro-bind", stage.source(toolchain.real()), point);
          shown.add(point);
        }
      }
    }
    for (Toolchain toolchain : toolchains) {
      for (Map.Entry<String, String> credentials : TOOL_CREDENTIALS.entrySet()) {
        Path file = toolchain.real().resolve(credentials.getKey());
        if (Files.isRegularFile(file, NOFOLLOW_LINKS)
            && file.toRealPath().equals(file)
            && botReaches(file, toolchain.real())) {
          for (Path at : Stream.of(toolchain.real(), toolchain.path()).distinct().toList()) {
            // A link inside another toolchain leads to the real path, which is covered.
            if (at.equals(toolchain.real()) || shown.contains(at)) {
              write(at.resolve(credentials.getKey()).toString(), credentials.getValue());
            }
          }
        }
      }
    }
  }

  private void hideFolders(List<Path> folders) throws IOException {
    List<Path> hidden = new ArrayList<>();
    for (Path folder : folders.stream().sorted().toList()) {
      if (inProgramFolder(folder)
          && Files.isDirectory(folder, NOFOLLOW_LINKS)
          && hidden.stream().noneMatch(folder::startsWith)
          && botReaches(folder, folder.getRoot())) {
        add("--tmpfs", folder);
        add("--remount-ro", folder);
        hidden.add(folder);
      }
    }
  }

  /** Bubblewrap can neither mount from nor mount over what the bot's user cannot get to. */
  private boolean botReaches(Path path, Path from) throws IOException {
    for (Path above = path.getParent();
        root && above != null && above.startsWith(from);
        above = above.getParent()) {
      if (!Files.getPosixFilePermissions(above).contains(PosixFilePermission.OTHERS_EXECUTE)) {
        return false;
      }
    }
    return true;
  }

  private void write(String target, String text) throws IOException {
    add("--ro-bind", stage.text(text), target);
  }

  private void add(Object... words) {
    Stream.of(words).map(Object::toString).forEach(arguments::add);
  }
}
