package org.countersign.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.Main;
import org.countersign.core.Json;
import org.countersign.core.harness.Harnesses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DoctorCommandTest {
  @TempDir Path folder;

  @Test
  void looksAtANewHomeWithoutMakingIt() {
    Answer answer = run("doctor", "--home", "new");

    assertThat(answer.check("home")).startsWith("pass");
    assertThat(answer.check("server")).isEqualTo("pass The server is not running.");
    assertThat(answer.check("claude harness")).startsWith("warn").contains("harness install");
    assertThat(answer.check("npm")).startsWith("warn");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void readsTheNetworkSettings() throws IOException {
    Path file = folder.resolve("network.conf");
    Files.writeString(file, "proxy=proxy.test:3128\nno_proxy=localhost,::1,2001:db8::/32");
    assertThat(run("doctor", "--home", ".").check("network"))
        .isEqualTo("pass through the proxy at proxy.test:3128");

    Files.writeString(file, "no_proxy=10.*");
    assertThat(run("doctor", "--home", ".").check("network")).startsWith("fail").contains("10.*");
  }

  @Test
  void seesAnInstalledHarnessAndAnOpenHome() throws IOException {
    Path harness = folder.resolve("harnesses/claude-" + Harnesses.CLAUDE_VERSION);
    Path program = Files.createDirectories(harness).resolve(Harnesses.CLAUDE_PROGRAM);
    Files.setPosixFilePermissions(
        Files.createFile(program), PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));

    Answer answer = run("doctor", "--home", ".");

    assertThat(answer.check("claude harness")).startsWith("pass");
    assertThat(answer.check("home")).startsWith("warn").contains("open to other users");
  }

  @Test
  void aFailureExitsWithOneAndStopsUp() throws IOException {
    Files.createFile(folder.resolve("file"));

    Answer doctor = run("doctor", "--home", "file/home");
    Answer up = run("up", "--home", "file/home");

    assertThat(doctor.status).isEqualTo(1);
    assertThat(doctor.check("home")).startsWith("fail").contains("is not a folder", "--home");
    assertThat(up.status).isEqualTo(3);
    assertThat(up.json.at("/error/remedy").asString()).contains("is not a folder");
  }

  @Test
  void namesTheCharactersThatPayaraCannotTakeInAPath() {
    for (String home : new String[] {"a:b", "a!b", "a%b"}) {
      assertThat(run("doctor", "--home", home).check("home")).startsWith("fail").contains("! or %");
    }
  }

  @Test
  void wrongCallsExitWithTwo() {
    assertThat(run("up", "--home", "new", "--port", "65536").status).isEqualTo(2);
    assertThat(run("down", "--home", "new", "--server", "http://127.0.0.1:1").status).isEqualTo(2);
    assertThat(folder).isEmptyDirectory();
  }

  private Answer run(String... arguments) {
    var out = new ByteArrayOutputStream();
    int status =
        Main.run(
            Stream.concat(Stream.of(arguments), Stream.of("--json")).toList(),
            Map.of("PATH", folder.toString()),
            folder,
            InputStream.nullInputStream(),
            out,
            OutputStream.nullOutputStream());
    return new Answer(status, Json.MAPPER.readTree(out.toString(UTF_8)));
  }

  private record Answer(int status, JsonNode json) {
    String check(String name) {
      return json.path("checks")
          .valueStream()
          .filter(check -> check.path("name").asString().equals(name))
          .map(check -> check.path("outcome").asString() + " " + check.path("detail").asString())
          .findFirst()
          .orElseThrow();
    }
  }
}
