package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Real input: this project's own repository, the Maven tests of its core as the gate, and the real
 * Claude Code CLI as worker and reviewer. Only the model's answers are scripted.
 */
@Slow
class OwnRepositoryIT {
  private static final String KEY = "dummy-provider-key";
  private static final String FILE = "server/core/src/main/java/org/countersign/core/CommitId.java";
  private static final String OLD_LINE = "/** The full id of a git commit. */";
  private static final String NEW_LINE = "/** The full id of a git commit, in lower case. */";

  private final Installation installation = Installation.shared();

  @Test
  void claudeCodeChangesThisProjectAndTheEvidenceProvesIt() throws IOException {
    Installation.require(
        Files.exists(Installation.CHECKOUT.resolve(".git")), "The checkout's git history");
    Installation.require(
        installation.cli("harness", "install", "claude").exit() == 0, "Claude Code from npm");
    HttpServer mirror =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            Path.of(System.getProperty("maven.repository")).toRealPath(),
            SimpleFileServer.OutputLevel.NONE);
    mirror.start();
    try (StandInModel model = StandInModel.start(KEY, new ClaudeScript(FILE, OLD_LINE, NEW_LINE))) {
      SampleTeam team = team("127.0.0.1:" + mirror.getAddress().getPort(), model);
      TaskView ready =
          team.run(
              "Paths: server/core/**\nObjective: Say in the comment on CommitId that ids are lower case.\n");
      assertThat(ready.state())
          .as("%s%n%s", ready.reason(), ready.gate())
          .isEqualTo(TaskState.READY);
      assertThat(FlowIT.runs(ready)).containsExactly("setup", "worker", "gate", "review");
      assertThat(ready.runs())
          .extracting(RunView::harness)
          .containsExactly(null, "claude", null, "claude");
      assertThat(team.logs(ready.id()))
          .containsPattern("Tests run: \\d{3,}, Failures: 0, Errors: 0");
      assertThat(model.calls()).allMatch(call -> call.prompt().contains("Keep comments short."));

      assertThat(team.approve(ready).state()).isEqualTo(TaskState.MERGED);
      assertThat(team.remoteGit("log", "-1", "--merges", "--format=%P %s", "main"))
          .startsWith(ready.base() + " " + ready.head() + " Merge T-1: Say in the comment");
      assertThat(team.remoteGit("diff", "--name-only", "main~1", "main")).isEqualTo(FILE);
      assertThat(team.remoteGit("show", "main:" + FILE)).contains(NEW_LINE);

      Path evidence = team.evidence(ready.id());
      Ran verified =
          installation.launcher(
              "verify", evidence.toString(), "--key", team.key().toString(), "--json");
      assertThat(verified.exits(0).json().path("commit").asString())
          .isEqualTo(team.remoteGit("rev-parse", "main"));
      rejectsEachChangedByte(team, evidence);
    } finally {
      mirror.stop(0);
    }
  }

  private SampleTeam team(String mirror, StandInModel model) throws IOException {
    SampleTeam team = new SampleTeam(installation).provider(model.url());
    team.git("fetch", "--update-shallow", Installation.CHECKOUT.toString(), "HEAD");
    team.git("reset", "--hard", "FETCH_HEAD");
    team.remoteGit("config", "receive.shallowUpdate", "true");
    team.git("push", "--force", "origin", "main");
    team.push("AGENTS.md", "Keep comments short.\n");

    String mirrors =
        "<mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>http://%s/</url></mirror></mirrors>"
            .formatted(mirror);
    String maven = "./mvnw -pl server/core -am ";
    team.repository.put(
        "toolchain",
        List.of(
            System.getProperty("java.home"),
            Path.of(System.getProperty("maven.folder")).toRealPath().toString()));
    team.repository.put("network", List.of(mirror));
    team.repository.put(
        "setup",
        "sed -i 's|</settings>|%s&|' ~/.m2/settings.xml && %s -q test -Dtest=PromptTest && rm -r server/core/target"
            .formatted(mirrors, maven));
    team.repository.put("gate_files", List.of("**/pom.xml", "mvnw"));
    team.gate(maven + "--offline test");
    List.of(team.worker, team.reviewer).forEach(ClaudeScript::cast);
    return team.apply().secret("MAIN_KEY", KEY);
  }

  /**
   * Flips a bit in each byte of the statement, its signature, the checkpoint, each entry and proof.
   */
  private static void rejectsEachChangedByte(SampleTeam team, Path evidence) throws IOException {
    String text = Files.readString(evidence);
    VerifierKey key = VerifierKey.parse(Files.readString(team.key()));
    JsonNode file = Json.MAPPER.readTree(text);
    List<JsonNode> encoded = new ArrayList<>(file.findValues("payload"));
    encoded.addAll(file.findValues("sig"));
    encoded.addAll(file.findValues("entry"));
    file.findValues("proof").forEach(proof -> proof.forEach(encoded::add));
    for (String value : encoded.stream().map(JsonNode::asString).distinct().toList()) {
      byte[] bytes = Base64.getDecoder().decode(value);
      IntStream.range(0, bytes.length)
          .parallel()
          .forEach(i ->
              rejects(
                  text.replace(value, Base64.getEncoder().encodeToString(flipped(bytes, i))), key));
    }
    String checkpoint = file.path("checkpoint").asString();
    byte[] note = checkpoint.getBytes(UTF_8);
    for (int i = 0; i < note.length; i++) {
      rejects(
          Json.write(
              file.deepCopy().asObject().put("checkpoint", new String(flipped(note, i), UTF_8))),
          key);
    }
    assertThat(encoded).hasSizeGreaterThan(50);

    Path altered =
        SampleTeam.write(
            team.folder().resolve("altered.json"), text.replace("countersign/", "countersigm/"));
    assertThat(team.verify(altered).exits(1).json().path("valid").asBoolean()).isFalse();
  }

  private static byte[] flipped(byte[] bytes, int index) {
    byte[] copy = bytes.clone();
    copy[index] ^= 1;
    return copy;
  }

  private static void rejects(String evidence, VerifierKey key) {
    assertThat(EvidenceVerifier.verify(evidence.getBytes(UTF_8), key).valid()).isFalse();
  }
}
