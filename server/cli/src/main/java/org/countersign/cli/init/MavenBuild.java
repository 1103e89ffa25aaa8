package org.countersign.cli.init;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ShellWord;

/** Maven, with or without its wrapper. */
final class MavenBuild {
  private static final String SUPER_POM = "org/apache/maven/model/pom-4.0.0.xml";

  private MavenBuild() {}

  static Optional<Build> of(Project project) {
    if (!project.has("pom.xml")) {
      return Optional.empty();
    }
    Build build = new Build(project, "Maven");
    build.needs("java", project.jdk());
    Optional<Path> installation = project.installationOf("mvn");
    List<String> downloads = project.wrapperUrls(".mvn/wrapper/maven-wrapper.properties");
    if (!project.has("mvnw") || (downloads.isEmpty() && installation.isPresent())) {
      build.needs("mvn", installation);
    }
    List<Xml> settings =
        Stream.concat(
                Stream.of(project.invocation().userHome().resolve(".m2")),
                installation.map(folder -> folder.resolve("conf")).stream())
            .flatMap(folder -> read(project, folder.resolve("settings.xml"), build).stream())
            .toList();
    List<Mirror> mirrors = mirrors(settings, build);
    downloads.forEach(build::reaches);
    if (mirrors.stream().noneMatch(Mirror::coversAll)) {
      read(project, project.root().resolve("pom.xml"), build).ifPresent(pom -> reach(pom, build));
    }
    if (mirrors.stream().noneMatch(Mirror::coversCentral)) {
      installation.flatMap(MavenBuild::superPom).ifPresent(pom -> reach(pom, build));
    }
    commands(project, mirrors, build);
    return Optional.of(build);
  }

  private static void commands(Project project, List<Mirror> mirrors, Build build) {
    String maven = (project.has("mvnw") ? project.script("mvnw") : "mvn") + " -B -ntp";
    if (!mirrors.isEmpty()) {
      String all = mirrors.stream().map(Mirror::xml).collect(Collectors.joining());
      // A sandbox has settings of its own, which the gate and the bots inherit from setup.
      String edit =
          "s|</settings>|<mirrors>%s</mirrors>&|".formatted(all.replaceAll("[\\\\&|]", "\\\\$0"));
      build.setup("sed -i " + ShellWord.quote(edit) + " \"$HOME\"/.m2/settings.xml");
    }
    build.setup(maven + " verify -Dmaven.test.failure.ignore=true");
    build.setup(maven + " -q clean");
    build.note("Setup runs the tests once, since only that fetches the provider that runs them.");
    build.gate(maven + " verify");
    build.gateFiles(List.of("**/pom.xml", ".mvn/**"));
    build.gateFiles(project.existing("mvnw"));
  }

  private static List<Mirror> mirrors(List<Xml> settings, Build build) {
    List<Mirror> mirrors = new ArrayList<>();
    for (Xml file : settings) {
      for (Xml mirror : file.all("mirror")) {
        if (mirror.text("blocked").equals("true")) {
          continue;
        }
        String id = "mirror-" + (mirrors.size() + 1);
        build
            .reachesMirror(mirror.text("url"))
            .ifPresent(url -> mirrors.add(new Mirror(id, url, mirror.text("mirrorOf"))));
        if (file.all("server").stream().anyMatch(s -> s.text("id").equals(mirror.text("id")))) {
          build.note(
              "You sign in to a mirror. A sandbox gets no credentials, so it must be open to read.");
        }
      }
    }
    return mirrors;
  }

  private static Optional<Xml> read(Project project, Path file, Build build) {
    String text = project.text(file.toString());
    Optional<Xml> xml = Xml.parse(text);
    if (xml.isEmpty() && !text.isEmpty()) {
      build.note("%s could not be read as plain XML, so its hosts are missing.".formatted(file));
    }
    return xml;
  }

  private static void reach(Xml pom, Build build) {
    Stream.concat(pom.all("repositories").stream(), pom.all("pluginRepositories").stream())
        .flatMap(list -> list.all("url").stream())
        .forEach(url -> build.reaches(url.element().getTextContent()));
  }

  /** The POM that all others extend, which names Maven's default repository. */
  private static Optional<Xml> superPom(Path installation) {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(installation.resolve("lib"), "maven-model-builder*.jar")) {
      for (Path jar : jars) {
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
          if (Files.exists(zip.getPath(SUPER_POM))) {
            return Xml.parse(Files.readString(zip.getPath(SUPER_POM)));
          }
        }
      }
      return Optional.empty();
    } catch (IOException otherLayout) {
      return Optional.empty();
    }
  }

  private record Mirror(String id, String url, String of) {
    boolean coversAll() {
      return of.equals("*") || of.equals("external:*");
    }

    boolean coversCentral() {
      List<String> parts = Stream.of(of.split(",", -1)).map(String::strip).toList();
      return !parts.contains("!central")
          && Stream.of("*", "external:*", "central").anyMatch(parts::contains);
    }

    String xml() {
      return "<mirror><id>%s</id><url>%s</url><mirrorOf>%s</mirrorOf></mirror>"
          .formatted(id, escaped(url), escaped(of.replaceAll("\\s", "")));
    }

    private static String escaped(String text) {
      return text.replace("&", "&amp;").replace("<", "&lt;");
    }
  }
}
