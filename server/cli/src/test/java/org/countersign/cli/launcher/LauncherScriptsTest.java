package org.countersign.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's decisions. Nothing is installed or built here. */
class LauncherScriptsTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));
  private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");
  private static final List<String> PRODUCTS =
      List.of(
          "server/cli/target/countersign.jar",
          "web-ui/target/countersign.war",
          "web-ui/target/payara-micro.jar");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "README.md,                                    fresh fresh",
    "server/cli/src/test/java/A.java,              fresh fresh",
    "web-ui/src/main/frontend/generated/a.js,      fresh fresh",
    "server/app/src/main/java/A.java,              fresh stale",
    "schema/src/main/resources/V2.sql,             fresh stale",
    "server/core/src/main/java/A.java,             stale stale",
    "server/cli/src/main/java/A.java,              stale stale",
    "pom.xml,                                      stale stale",
    "server/cli/target/countersign.jar.building,   stale stale",
    "web-ui/target/countersign.war.building,       fresh stale",
  })
  void aChangedFileMakesStaleWhatIsBuiltFromIt(String changed, String cliThenServer)
      throws Exception {
    builtCheckoutWith(changed);
    Files.setLastModifiedTime(folder.resolve(changed), FileTime.from(LONG_AGO.plusSeconds(120)));

    assertThat(freshness()).isEqualTo(cliThenServer);
  }

  @Test
  void aDeletedSourceIsAChangeAndADateInTheFutureIsNot() throws Exception {
    Path source = folder.resolve("server/app/src/main/java/A.java");
    builtCheckoutWith("server/app/src/main/java/A.java");

    Files.setLastModifiedTime(source, FileTime.from(Instant.parse("2100-01-01T00:00:00Z")));
    assertThat(freshness()).isEqualTo("fresh fresh");
    Files.delete(source);
    assertThat(freshness()).isEqualTo("fresh stale");
  }

  @ParameterizedTest
  @CsvSource({"3.6.3, no", "3.8.6, no", "3.8.7, yes", "3.10.0, yes", "4.0.0-rc-4, yes"})
  void comparesMavenVersionsAsNumbers(String version, String expected) throws Exception {
    String script = "is_recent_maven 'Apache Maven %s' && echo yes || echo no".formatted(version);

    assertThat(bash(CHECKOUT, script, Map.of()).out).isEqualTo(expected);
  }

  @Test
  void namesAllThatIsMissingInOneCommand() throws Exception {
    Path bin = Files.createDirectory(folder.resolve("bin"));
    // Only its name is looked at.
    Files.copy(Path.of("/bin/false"), bin.resolve("dnf"));

    Outcome outcome =
        bash(CHECKOUT, "require bubblewrap socat git", Map.of("PATH", bin.toString()));

    assertThat(outcome.status).isEqualTo(3);
    assertThat(outcome.out).isEmpty();
    assertThat(outcome.err)
        .contains("lacks bubblewrap, socat, git", "dnf install --assumeyes bubblewrap socat git\n");
  }

  @ParameterizedTest
  @CsvSource({
    "Runner = Container,  up --home \"$1\", yes",
    "runner=kubernetes,   --home=\"$1\" up, yes",
    "# runner=container,  up --home \"$1\", no",
    "runner=local,        up --home \"$1\", no",
    "runner=container,    up,               no",
  })
  void aHomeWithRunsInImagesNeedsNoBubblewrap(String line, String arguments, String expected)
      throws Exception {
    Files.writeString(folder.resolve("runner.conf"), line + "\n");
    String script = "uses_images " + arguments + " && echo yes || echo no";

    assertThat(bash(folder, script, Map.of("COUNTERSIGN_HOME", "/nowhere")).out)
        .isEqualTo(expected);
  }

  @Test
  void turnsToCondaForgeWhereThereIsNoPackageManager() throws Exception {
    Outcome outcome =
        bash(CHECKOUT, "require git", Map.of("PATH", "/nowhere", "XDG_CACHE_HOME", "/a b"));

    assertThat(outcome.status).isEqualTo(3);
    assertThat(outcome.err).contains("micromamba create", "/a\\ b/countersign/tools", " git\n");
  }

  private void builtCheckoutWith(String source) throws IOException {
    for (String name : Stream.concat(PRODUCTS.stream(), Stream.of(source)).toList()) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), "content");
    }
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        boolean product = PRODUCTS.contains(folder.relativize(path).toString());
        Files.setLastModifiedTime(path, FileTime.from(LONG_AGO.plusSeconds(product ? 60 : 0)));
      }
    }
  }

  private String freshness() throws Exception {
    String script = "for part in cli server; do is_fresh $part && echo fresh || echo stale; done";
    return bash(folder, script, Map.of()).out.replace('\n', ' ');
  }

  private Outcome bash(Path checkout, String script, Map<String, String> variables)
      throws Exception {
    String start =
        "set -euo pipefail; checkout=$1; source \"$2/tools.sh\" ; source \"$2/build.sh\"";
    ProcessBuilder builder =
        new ProcessBuilder(
            "bash",
            "-c",
            start + "\n" + script,
            "bash",
            checkout.toString(),
            CHECKOUT.resolve("scripts").toString());
    builder.environment().put("COUNTERSIGN_INSTALL", "never");
    builder.environment().put("XDG_CACHE_HOME", folder.toString());
    builder.environment().putAll(variables);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  private record Outcome(int status, String out, String err) {}
}
