package org.countersign.cli.evidence;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.countersign.cli.Cli;
import org.countersign.cli.Views;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.evidence.Verification;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class VerifyCommandTest {
  private static final Path SAMPLES =
      Path.of(
          System.getProperty("countersign.checkout"),
          "server/core/src/test/resources/org/countersign/core/evidence");

  private Cli cli;
  private String evidence;

  @BeforeEach
  void copySample(@TempDir Path folder) throws IOException {
    cli = new Cli(folder);
    evidence = Files.readString(SAMPLES.resolve("evidence-1.json"));
    cli.write("evidence.json", evidence);
    Files.writeString(
        folder.resolve("key"), Files.readString(SAMPLES.resolve("evidence-1.key")), UTF_16);
  }

  @Test
  void validEvidenceTellsItsStory() {
    JsonNode result = verify("evidence.json", "key").exits(0).json();
    assertThat(result.get("valid").asBoolean()).isTrue();
    assertThat(result.get("problems")).isEmpty();
    assertThat(
            cli.input(evidence.getBytes(UTF_8)).run("verify", "-", "--key", "key").exits(0).out())
        .contains(new CommitId(result.get("commit").asString()).hex(), "approved");
  }

  @Test
  void whateverIsNotValidEvidenceIsAFinding() {
    var shortened = Json.MAPPER.readTree(evidence);
    shortened.get("entries").asArray().remove(1);
    cli.write("shortened", shortened.toString());
    cli.write("empty", "");
    cli.write("binary", "\0\1");
    for (String file : List.of("shortened", "empty", "binary", "/dev/zero")) {
      JsonNode result = verify(file, "key").exits(1).json();
      assertThat(result.get("valid").asBoolean()).isFalse();
      assertThat(result.get("commit").isNull()).isTrue();
      assertThat(result.get("problems")).isNotEmpty();
    }
  }

  @Test
  void aMissingFileOrABadKeyIsWrongInput() {
    cli.write("other", "not a key");
    assertThat(verify("missing", "key").exits(2).errorCode()).isEqualTo("file-unreadable");
    assertThat(verify("evidence.json", "other").exits(2).err()).contains("other: ");
  }

  @Test
  void theLastKeyFileCounts() {
    cli.run("verify", "evidence.json", "--key", "missing", "--key", "key").exits(0);
  }

  private Cli.Result verify(String file, String key) {
    return cli.run("verify", file, "--key", key, "--json");
  }

  @Test
  void thePageHoldsTextAsTextAndOverwritesNoInput() {
    Verification verdict =
        new Verification(
            true,
            Views.HEAD,
            List.of(),
            List.of("2030-01-02T03:04:05Z  <script>a & b"),
            List.of(new Verification.Fact("<b>", "</td>")),
            List.of("<img>"));
    assertThat(VerdictPage.of(verdict, "00"))
        .contains("2030-01-02 03:04:05 UTC", "&lt;script&gt;a &amp; b")
        .doesNotContain("<script>", "<b>", "<img>", "</td></td>");

    assertThat(cli.run("verify", "evidence.json", "--key", "key", "--html").exits(0).out())
        .startsWith("<!doctype html>");
    cli.run("verify", "evidence.json", "--key", "key", "--html", "./evidence.json").exits(2);
    verify("evidence.json", "key").exits(0);
  }

  @Test
  void withSignersAnUnsignedApprovalIsAFinding() {
    String key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFhmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm";
    cli.write(
        "signers",
        "\uFEFF# Approvers\r\n\r\na@example.org namespaces=\"git\" " + key + " laptop\r\n");
    cli.write("nobody", "# Approvers\n");

    assertThat(
            cli.run("verify", "evidence.json", "--key", "key", "--signers", "signers")
                .exits(1)
                .out())
        .contains("is not signed");
    cli.run("verify", "evidence.json", "--key", "key", "--signers", "nobody").exits(2);
  }
}
