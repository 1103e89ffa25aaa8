package org.countersign.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** A folder of PostgreSQL's server programs on this machine. */
record PostgresInstallation(Path bin, int major) {
  private static final String VARIABLE = "COUNTERSIGN_POSTGRES";
  private static final int OLDEST = 14;
  private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d{1,3})");

  /** The one that can open the home's data; for a new home, the newest. */
  static PostgresInstallation forHome(Home home) {
    return forHome(home, System.getenv());
  }

  static PostgresInstallation forHome(Home home, Map<String, String> environment) {
    List<PostgresInstallation> found =
        candidates(environment).stream().flatMap(bin -> at(bin).stream()).distinct().toList();
    Path data = EmbeddedPostgres.data(home);
    String needed = HomeFiles.textOrEmpty(data.resolve("PG_VERSION")).strip();
    if (needed.isEmpty()) {
      return found.stream()
          .filter(installation -> installation.major >= OLDEST)
          .max(Comparator.comparingInt(PostgresInstallation::major))
          .orElseThrow(() ->
              Refusal.unavailable(
                  "postgres-missing",
                  "PostgreSQL %d or newer is needed, and %s."
                      .formatted(OLDEST, describe(found, environment)),
                  "Install its server package, or set %s to the folder that holds initdb."
                      .formatted(VARIABLE)));
    }
    return found.stream()
        .filter(installation -> needed.equals(Integer.toString(installation.major)))
        .findFirst()
        .orElseThrow(() ->
            Refusal.unavailable(
                "postgres-version",
                "Only PostgreSQL %s can open the data in %s, and %s."
                    .formatted(needed, data, describe(found, environment)),
                "Install PostgreSQL %s, or set %s to the folder that holds its initdb."
                    .formatted(needed, VARIABLE)));
  }

  Path program(String name) {
    return bin.resolve(name);
  }

  private static String describe(List<PostgresInstallation> found, Map<String, String> env) {
    if (found.isEmpty()) {
      String named = env.getOrDefault(VARIABLE, "");
      return named.isEmpty()
          ? "none was found"
          : "%s names %s, which holds none".formatted(VARIABLE, named);
    }
    List<String> names = found.stream().map(one -> one.major + " in " + one.bin).toList();
    return "there is only " + String.join(" and ", names);
  }

  /** The launcher puts what it installed from conda-forge on PATH. */
  private static List<Path> candidates(Map<String, String> environment) {
    String named = environment.getOrDefault(VARIABLE, "");
    if (!named.isEmpty()) {
      return List.of(Path.of(named), Path.of(named, "bin"));
    }
    List<Path> folders = new ArrayList<>();
    folders.addAll(binFolders("/usr/lib/postgresql", "*"));
    folders.addAll(binFolders("/usr/lib", "postgresql[0-9]*"));
    folders.addAll(binFolders("/usr", "pgsql-*"));
    folders.addAll(binFolders("/opt", "pgsql-*"));
    for (String folder : environment.getOrDefault("PATH", "").split(":", -1)) {
      if (folder.startsWith("/")) {
        folders.add(Path.of(folder));
      }
    }
    return folders;
  }

  private static List<Path> binFolders(String parent, String glob) {
    List<Path> folders = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(Path.of(parent), glob)) {
      children.forEach(child -> folders.add(child.resolve("bin")));
      return folders;
    } catch (IOException absent) {
      return List.of();
    }
  }

  private static Optional<PostgresInstallation> at(Path folder) {
    if (!Files.isExecutable(folder.resolve("initdb"))) {
      return Optional.empty();
    }
    try {
      Path postgres = folder.resolve("postgres").toRealPath();
      Process process =
          new ProcessBuilder(postgres.toString(), "--version")
              .directory(Path.of("/").toFile())
              .redirectErrorStream(true)
              .start();
      Matcher version = VERSION.matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
      Path bin = postgres.resolveSibling(".").normalize();
      return version.find()
          ? Optional.of(new PostgresInstallation(bin, Integer.parseInt(version.group(1))))
          : Optional.empty();
    } catch (IOException unusable) {
      return Optional.empty();
    }
  }
}
