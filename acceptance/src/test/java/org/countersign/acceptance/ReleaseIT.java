package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.countersign.core.Json;
import org.countersign.runner.Folders;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The release archive, as somebody on a closed network gets it. */
@Slow
class ReleaseIT {
  private static final String NOBODY = "65534";
  private static final String JDK = System.getProperty("java.home");

  private static Path folder;
  private static Path release;

  @BeforeAll
  static void unpack() throws IOException {
    folder = Files.createTempDirectory("countersign release ");
    run(Installation.CHECKOUT.resolve("release/assemble").toString(), "download", "1700000000")
        .exits(0);
    run(
            "sh",
            "-ec",
            "cd download; sha256sum --check SHA256SUMS; cd ..; tar xf download/*.tar.gz; mv countersign-* 'my tools'; cd 'my tools'; sha256sum --check SHA256SUMS")
        .exits(0);
    release = folder.resolve("my tools");
  }

  @AfterAll
  static void tidy() {
    Folders.delete(folder);
  }

  @Test
  void anOrdinaryUserRunsTheDemoWithoutMavenOrANetworkAndAnAuditorVerifiesItsEvidence()
      throws IOException {
    JsonNode demo =
        sealedOff("my tools/bin/countersign", "demo", "--exit", "--json").exits(0).json();

    Path evidence = Path.of(demo.path("evidence").asString());
    assertThat(folder.resolve(".local/share/countersign/server.json")).doesNotExist();
    assertThat(verify(evidence, demo).exits(0).json().path("commit"))
        .isEqualTo(demo.path("commit"));
    Path altered =
        Files.writeString(
            folder.resolve("altered.json"),
            Files.readString(evidence).replace("countersign/", "countersigm/"));
    verify(altered, demo).exits(1);
    assertThat(sealedOff("my tools/bin/countersign", "test").exits(3).err())
        .contains("needs the source");
  }

  @Test
  void theBillOfMaterialsAndTheLicencesNameEachLibrary() throws IOException {
    List<String> listed =
        Json.MAPPER
            .readTree(release.resolve("bom.cdx.json"))
            .path("components")
            .valueStream()
            .map(part ->
                part.path("name").asString() + "-" + part.path("version").asString() + ".jar")
            .toList();
    try (ZipFile war = new ZipFile(release.resolve("lib/countersign.war").toFile())) {
      assertThat(
              war.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.endsWith(".jar"))
                  .map(name -> name.replace("WEB-INF/lib/", "")))
          .hasSizeGreaterThan(50)
          .isSubsetOf(listed);
    }
    assertThat(release.resolve("THIRD-PARTY.txt"))
        .content()
        .contains("payara-micro", "hibernate-core", "picocli");
  }

  /** With only those modules that each JRE has. */
  private static Ran verify(Path evidence, JsonNode demo) {
    return run(
        JDK + "/bin/java",
        "--limit-modules",
        "java.se",
        "-jar",
        release.resolve("lib/countersign-verify.jar").toString(),
        "verify",
        evidence.toString(),
        "--key",
        demo.path("key").asString(),
        "--json");
  }

  private static Ran sealedOff(String... command) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "bwrap",
                "--dev-bind",
                "/",
                "/",
                "--unshare-net",
                "--tmpfs",
                Path.of(System.getProperty("maven.folder")).toRealPath().toString()));
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      run("chown", "-R", NOBODY, ".").exits(0);
      words.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    words.addAll(
        List.of(
            "env",
            "-i",
            "HOME=" + folder,
            "PATH=/usr/local/bin:/usr/bin:/bin",
            "JAVA_HOME=" + JDK));
    words.addAll(List.of(command));
    return run(words.toArray(String[]::new));
  }

  private static Ran run(String... command) {
    return Ran.program(folder, Map.of(), List.of(command));
  }
}
