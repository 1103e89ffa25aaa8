package org.countersign.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/**
 * What this machine offers to a sandbox.
 *
 * @param programFolders where bubblewrap, socat and the others are looked for
 * @param kernel the kernel's release
 */
record Host(List<Path> programFolders, boolean root, String kernel, Cgroups cgroups) {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})");

  /** Bubblewrap, and the options that are newer than the oldest version we take. */
  record Bubblewrap(Path program, String version) {
    boolean sizesTmpfs() {
      return atLeast(version, 0, 7);
    }

    boolean disablesUserNamespaces() {
      return atLeast(version, 0, 8);
    }
  }

  static Host current() {
    return new Host(
        Stream.of(Shell.PATH.split(":")).map(Path::of).toList(),
        BotUser.ofServer() == 0,
        System.getProperty("os.version", ""),
        Cgroups.find(Path.of("/proc/self")));
  }

  /** Before Linux 5.14, RLIMIT_NPROC counted a user's processes outside the sandbox too. */
  boolean countsProcessesPerSandbox() {
    return root || atLeast(kernel, 5, 14);
  }

  SeccompFilter.Architecture architecture() {
    String system = System.getProperty("os.name", "");
    String processor = System.getProperty("os.arch", "");
    return SeccompFilter.Architecture.named(processor)
        .filter(known -> system.equals("Linux"))
        .orElseThrow(() ->
            Refusal.unavailable(
                "runner-unsupported",
                "The local runner needs Linux on x86_64 or aarch64, and this is %s on %s."
                    .formatted(system, processor),
                "Run Countersign in a Linux virtual machine, or in WSL 2."));
  }

  Bubblewrap bubblewrap() {
    Path program = require("bwrap", "bubblewrap");
    String version;
    try {
      version = Shell.run("exec " + Shell.quote(program) + " --version");
    } catch (IOException e) {
      throw Refusal.unavailable(
          "runner-program-unusable",
          program + " does not run: " + e.getMessage(),
          installation("bubblewrap"),
          e);
    }
    if (!atLeast(version, 0, 6)) {
      throw Refusal.unavailable(
          "runner-program-unusable",
          "%s is %s, and the local runner needs 0.6 or newer.".formatted(program, version),
          "Upgrade the package bubblewrap.");
    }
    return new Bubblewrap(program, version);
  }

  Path socat() {
    return require("socat", "socat");
  }

  Path utility(String name) {
    return require(name, "util-linux");
  }

  private Path require(String name, String inPackage) {
    return find(name)
        .orElseThrow(() ->
            Refusal.unavailable(
                "runner-program-missing",
                "The local runner needs %s, which is not installed.".formatted(name),
                installation(inPackage)));
  }

  private Optional<Path> find(String name) {
    return programFolders.stream()
        .map(folder -> folder.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private String installation(String name) {
    return Stream.of("apt-get install", "dnf install", "zypper install", "pacman -S", "apk add")
        .filter(command -> find(command.substring(0, command.indexOf(' '))).isPresent())
        .findFirst()
        .map(command -> "Run: " + (root ? "" : "sudo ") + command + " " + name)
        .orElse("Install the package " + name + ".");
  }

  private static boolean atLeast(String version, int major, int minor) {
    Matcher parts = VERSION.matcher(version);
    if (!parts.find()) {
      return false;
    }
    int found = Integer.parseInt(parts.group(1));
    return found > major || (found == major && Integer.parseInt(parts.group(2)) >= minor);
  }
}
