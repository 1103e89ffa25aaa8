package org.countersign.cli.init;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Program;
import org.countersign.cli.invocation.UserFiles;

/** A work tree, and the user's set-up around it. */
record Project(Path root, Invocation invocation) {
  private static final int LARGEST_FILE = 32 << 20;

  /** Asking a tool about itself must not make it fetch anything. */
  private static final Map<String, String> OFFLINE =
      Map.of(
          "npm_config_update_notifier", "false",
          "PIP_DISABLE_PIP_VERSION_CHECK", "1",
          "GOTOOLCHAIN", "local",
          "RUSTUP_AUTO_INSTALL", "0");

  boolean has(String file) {
    return Files.exists(root.resolve(file));
  }

  /** Those of the files that exist. */
  List<String> existing(String... files) {
    return Stream.of(files).filter(this::has).toList();
  }

  /** The file's text; empty if there is no such file. An absolute path stands for itself. */
  String text(String file) {
    Path path = root.resolve(file);
    return Files.isRegularFile(path)
        ? new UserFiles(invocation).text(path.toString(), LARGEST_FILE)
        : "";
  }

  /** The first group of each match in the file. */
  List<String> matches(String file, String pattern) {
    return Pattern.compile(pattern).matcher(text(file)).results().map(m -> m.group(1)).toList();
  }

  /** The URLs in a wrapper's properties file. */
  List<String> wrapperUrls(String file) {
    return matches(file, "(?m)^\\h*(?:distribution|wrapper)Url\\h*=\\h*(\\S+)").stream()
        .map(url -> url.replace("\\", ""))
        .toList();
  }

  /** How to start one of its scripts, which may have lost its executable bit. */
  String script(String file) {
    return (Files.isExecutable(root.resolve(file)) ? "./" : "sh ./") + file;
  }

  /** What one of the user's programs answers, if it is there. */
  Optional<String> ask(String program, String... arguments) {
    return Program.find(invocation, program)
        .flatMap(found -> found.in(root).with(OFFLINE).ask(arguments));
  }

  /** The folder above the {@code bin} that really holds this program. */
  Optional<Path> installationOf(String program) {
    return Program.find(invocation, program).flatMap(found -> Toolchain.above(found.file()));
  }

  Optional<Path> jdk() {
    return invocation
        .variable("JAVA_HOME")
        .map(invocation::resolve)
        .or(() -> installationOf("java"));
  }
}
