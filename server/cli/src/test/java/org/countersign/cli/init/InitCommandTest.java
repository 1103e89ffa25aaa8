package org.countersign.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.countersign.cli.Cli;
import org.countersign.cli.invocation.Program;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
  private static final String POM =
      """
      <project><url>https://homepage.test</url>
        <repositories><repository><url>https://libs.test/maven</url></repository></repositories>
      </project>
      """;

  private Cli cli;

  @BeforeEach
  void makeUser(@TempDir Path folder) throws IOException {
    cli = new Cli(folder.toRealPath());
  }

  @ParameterizedTest
  @CsvSource({
    "pom.xml,<project/>,mvn -B -ntp verify",
    "build.gradle.kts,'',gradle --no-daemon check",
    "go.mod,module a,go test",
    "Cargo.toml,'',cargo test",
    "requirements.txt,'',-m pytest",
    "Makefile,check: all,make check",
    "run-tests.sh,'',sh ./run-tests.sh",
    "notes.txt,'',exit 1"
  })
  void eachBuildToolGetsItsGate(String file, String text, String gate) {
    assertThat(propose(cli.repository("app", Map.of(file, text))).gate()).contains(gate);
  }

  @Test
  void withoutARemoteTheFolderItselfIsProposedFromAnywhereInside() {
    Program git = cli.repository("1 Größe: #app", Map.of("src/a", ""));
    RepositorySpec repository = propose(git.in(git.folder().resolve("src")));
    assertThat(repository.url()).isEqualTo(git.folder().toString());
    assertThat(repository.branch()).isEqualTo("trunk");
    assertThat(repository.credentialSecret()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "https://me:plum@river@git.test/a.git,https://git.test/a.git",
    "https://plum@git.test/a.git?token=plum,https://git.test/a.git",
    "ssh://git:plum@git.test/a.git,ssh://git@git.test/a.git",
    "git@git.test:a.git,git@git.test:a.git"
  })
  void theRemoteLosesItsCredentials(String remote, String proposed) {
    Program git = cli.repository("app", Map.of());
    git.run("remote", "add", "origin", remote);
    git.run("update-ref", "refs/remotes/origin/stable", "HEAD");
    git.run("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable");
    RepositorySpec repository = propose(git);
    assertThat(repository.url()).isEqualTo(proposed);
    assertThat(repository.branch()).isEqualTo("stable");
    assertThat(repository.credentialSecret()).isNotNull();
  }

  @Test
  void mavensHostsComeFromTheWrapperThePomAndTheSuperPom() throws IOException {
    Path maven = install("maven", "mvn");
    Files.createDirectory(maven.resolve("lib"));
    try (FileSystem jar =
        FileSystems.newFileSystem(
            maven.resolve("lib/maven-model-builder-3.jar"), Map.of("create", "true"))) {
      Path folder = Files.createDirectories(jar.getPath("org/apache/maven/model"));
      Files.writeString(folder.resolve("pom-4.0.0.xml"), POM.replace("libs", "central"));
    }
    Path jdk = install("jdk", "java");
    cli.environment.put("JAVA_HOME", jdk.toString());
    Program git = cli.repository("app", Map.of("pom.xml", POM));
    assertThat(propose(git).toolchain())
        .map(String::valueOf)
        .containsExactly(jdk.toString(), maven.toString());

    cli.write("app/mvnw", "");
    cli.write(
        "app/.mvn/wrapper/maven-wrapper.properties",
        "distributionUrl=https\\://dist.test:8443/m.zip\r\n");
    RepositorySpec repository = propose(git);
    assertThat(repository.network()).containsExactly("dist.test:8443", "libs.test", "central.test");
    assertThat(repository.toolchain()).map(String::valueOf).containsExactly(jdk.toString());
    assertThat(repository.gate()).startsWith("sh ./mvnw ");
  }

  @Test
  void setupCarriesTheUsersMirrorIntoTheSandboxWithoutItsPassword() throws IOException {
    install("maven", "mvn");
    cli.write(
        "user/.m2/settings.xml",
        """
        <settings><mirrors><mirror><id>corp</id><mirrorOf>*</mirrorOf>
          <url>https://me:plum@nexus.test/it's&amp;all</url>
        </mirror></mirrors></settings>
        """);
    RepositorySpec repository = propose(cli.repository("app", Map.of("pom.xml", POM)));
    assertThat(repository.network()).containsExactly("nexus.test:443");

    SandboxNetwork.homeFiles().forEach((name, text) -> cli.write("bot/" + name, text));
    cli.program("sh", cli.folder)
        .with(Map.of("HOME", cli.folder + "/bot"))
        .run("-c", repository.setup());
    Xml settings =
        Xml.parse(Files.readString(cli.folder.resolve("bot/.m2/settings.xml"))).orElseThrow();
    assertThat(settings.text("url")).isEqualTo("https://nexus.test/it's&all");
    assertThat(settings.all("proxy")).isNotEmpty();
  }

  @Test
  void aPomCannotMakeItReadAnotherFile() {
    Path other = cli.write("other", "plum");
    String pom =
        "<!DOCTYPE project [<!ENTITY x SYSTEM '%s'>]>".formatted(other.toUri())
            + POM.replace("libs", "&x;");
    assertThat(propose(cli.repository("app", Map.of("pom.xml", pom))).network())
        .doesNotContain("plum.test");
  }

  @Test
  void theUsersOwnFolderIsNeverAToolchain() throws IOException {
    install("user", "mvn");
    RepositorySpec repository = propose(cli.repository("app", Map.of("pom.xml", POM)));
    assertThat(repository.toolchain()).map(String::valueOf).doesNotContain(cli.folder + "/user");
  }

  @ParameterizedTest
  @CsvSource({
    "package-lock.json,npm ci",
    "pnpm-lock.yaml,pnpm install --frozen-lockfile",
    "yarn.lock,yarn install --frozen-lockfile",
    "index.js,npm install --no-package-lock"
  })
  void aNodeProjectUsesItsLockFileAndTheUsersRegistry(String lock, String install) {
    cli.program("npm", cli.folder);
    cli.write("user/.npmrc", "registry=https://npm.test/all/\n");
    String manifest = "{\"scripts\": {\"test\": \"node --test\"}}";
    RepositorySpec repository =
        propose(cli.repository("app", Map.of("package.json", manifest, lock, "")));
    assertThat(repository.network()).containsExactly("npm.test:443");
    assertThat(repository.setup())
        .contains("npm config set registry https://npm.test/all/", install);
    assertThat(repository.gate()).endsWith(" test");
  }

  @Test
  void aFileIsNeverOverwritten() {
    cli.in(cli.repository("app", Map.of()).folder());
    cli.run("init", "--out", "team.yaml", "--team", "first").exits(0);
    assertThat(cli.run("init", "--out", "team.yaml", "--json").exits(2).errorCode())
        .isEqualTo("file-exists");
    assertThat(cli.folder.resolve("app/team.yaml")).content().startsWith("name: first\n");
  }

  @Test
  void needsARepository() {
    assertThat(cli.run("init", "--json").exits(2).errorCode()).isEqualTo("not-a-repository");
  }

  /** An installation whose program does nothing, first on the PATH. */
  private Path install(String folder, String program) throws IOException {
    Path file = cli.write(folder + "/bin/" + program, "#!/bin/sh\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    cli.environment.put("PATH", file.getParent() + ":" + cli.environment.get("PATH"));
    return cli.folder.resolve(folder);
  }

  private RepositorySpec propose(Program git) {
    String text = cli.in(git.folder()).run("init").exits(0).out();
    assertThat(text).doesNotContain("plum");
    return TeamFile.parse(text, "team.yaml", null).repositories().getFirst();
  }
}
