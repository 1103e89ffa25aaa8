package org.countersign.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.countersign.core.Home;
import org.countersign.core.serving.ServerSettings;

/**
 * The home's own unpacked copy of Payara and the WAR. The server runs from it, so a rebuild of the
 * checkout does not disturb a running server, and a later start need not unpack again.
 */
record PayaraFolder(Path root) {
  private static final List<String> SETTINGS = List.of("preboot.txt", "logging.properties");

  /** What a run of Payara leaves behind in its own folder. */
  private static final List<String> LEFTOVERS =
      List.of("applications", "generated", "logs", "session-store");

  /** The libraries that hold beans, servlets, routes or other classes that Payara must find. */
  private static final Pattern ANNOTATED = Pattern.compile("countersign-|vaadin-|flow-");

  static PayaraFolder of(Home home) {
    return new PayaraFolder(home.cache().resolve("server"));
  }

  /** Brings the copy up to date, and clears what the last run left. No server may be using it. */
  static PayaraFolder prepare(Home home, Build build) throws IOException {
    PayaraFolder folder = of(home);
    HomeFiles.privateFolder(folder.root);
    folder.refresh(folder.payara(), build.payara(), PayaraFolder::unpackPayara);
    folder.refresh(folder.application(), build.war(), PayaraFolder::unpackApplication);
    for (String leftover : LEFTOVERS) {
      HomeFiles.deleteTree(folder.payara().resolve(leftover));
    }
    // Payara rewrites this file as it runs, and would deploy what it lists a second time.
    try (FileSystem jar = FileSystems.newFileSystem(build.payara())) {
      Files.copy(
          jar.getPath("MICRO-INF/domain/domain.xml"),
          folder.payara().resolve("config/domain.xml"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    HomeFiles.deleteTree(folder.temporary());
    Files.createDirectory(folder.temporary());
    for (String name : SETTINGS) {
      try (InputStream in = Objects.requireNonNull(PayaraFolder.class.getResourceAsStream(name))) {
        Files.copy(in, folder.root.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return folder;
  }

  void serveAs(ServerSettings settings) throws IOException {
    String commands =
        Files.readString(preboot()).replace("=" + Ports.LOOPBACK, "=" + settings.listen());
    URI url = settings.publicUrl();
    if (url != null && !settings.subPath().isEmpty()) {
      // Payara itself adds the slash after a sub-path, by a redirect with scheme and host.
      String http =
          "set configs.config.server-config.network-config.protocols.protocol.http-listener.http.";
      int port = url.getPort() > 0 ? url.getPort() : settings.isBehindTls() ? 443 : 80;
      commands +=
          "%1$sscheme=%2$s%n%1$sserver-name=%3$s:%4$d%n"
              .formatted(http, url.getScheme(), url.getHost(), port);
    }
    Files.writeString(preboot(), commands);
  }

  /**
   * The files stay, since they tell how a start went. For JSON, the console is silent until the
   * application has given it that format.
   */
  void alsoLogToConsole(boolean json) throws IOException {
    Files.writeString(
        logging(),
        """
        handlers=java.util.logging.FileHandler,java.util.logging.ConsoleHandler
        java.util.logging.ConsoleHandler.encoding=UTF-8
        java.util.logging.ConsoleHandler.formatter=java.util.logging.SimpleFormatter
        """
            + (json ? "java.util.logging.ConsoleHandler.level=OFF\n" : ""),
        StandardOpenOption.APPEND);
  }

  Path launcher() {
    return payara().resolve("launch-micro.jar");
  }

  Path application() {
    return root.resolve("countersign");
  }

  Path classArchive() {
    return root.resolve("classes.jsa");
  }

  Path temporary() {
    return root.resolve("tmp");
  }

  Path preboot() {
    return root.resolve("preboot.txt");
  }

  Path logging() {
    return root.resolve("logging.properties");
  }

  private Path payara() {
    return root.resolve("payara");
  }

  private interface Unpacker {
    void unpack(Path archive, Path folder) throws IOException;
  }

  /** The stamp is written last, so a copy that was cut short is made again. */
  private void refresh(Path folder, Path archive, Unpacker unpacker) throws IOException {
    Path stamp = folder.resolveSibling(folder.getFileName() + ".stamp");
    String version = Files.size(archive) + " " + Files.getLastModifiedTime(archive);
    if (Files.isDirectory(folder) && HomeFiles.textOrEmpty(stamp).equals(version)) {
      return;
    }
    Files.deleteIfExists(stamp);
    Files.deleteIfExists(classArchive());
    HomeFiles.deleteTree(folder);
    unpacker.unpack(archive, Files.createDirectory(folder));
    HomeFiles.replace(stamp, version);
  }

  private static void unpackPayara(Path jar, Path folder) throws IOException {
    Process process =
        new ProcessBuilder(
                Payara.java(),
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar.toString(),
                "--rootdir",
                folder.toString(),
                "--outputlauncher")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(jar + " could not be unpacked: " + output.strip());
    }
  }

  /**
   * Payara reads every class of every library for annotations, unless a folder named after the jar
   * lies in the application's root. Sparing those that have none for it saves a fifth of a start.
   */
  private static void unpackApplication(Path war, Path folder) throws IOException {
    unzip(war, folder);
    Path libraries = Files.createDirectories(folder.resolve("WEB-INF/lib"));
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(libraries, "*.jar")) {
      for (Path jar : jars) {
        String name = jar.getFileName().toString();
        if (!ANNOTATED.matcher(name).lookingAt()) {
          Files.createDirectory(folder.resolve("WEB-INF__lib__" + name.replace(".jar", "_jar")));
        }
      }
    }
  }

  private static void unzip(Path archive, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path file = folder.resolve(entry.getName()).normalize();
        if (!file.startsWith(folder)) {
          throw new IOException(archive + " holds the path " + entry.getName());
        }
        if (!entry.isDirectory()) {
          Files.createDirectories(file.getParent());
          try (InputStream in = zip.getInputStream(entry)) {
            Files.copy(in, file);
          }
        }
      }
    }
  }
}
