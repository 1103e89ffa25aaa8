package org.countersign.app.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.countersign.app.ledger.TestLedger;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamKeysTest {
  private static final String HEADERS =
      """
      tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904
      author coder <coder@example.org> 1700000000 +0000
      committer Countersign <server@example.org> 1700000000 +0000
      """;

  @TempDir Path folder;
  private TestLedger test;

  @BeforeEach
  void createTeam() {
    test = TestLedger.create(folder.resolve("home"));
  }

  @Test
  void gitVerifiesACommitWithTheCommitKeyAlone() throws Exception {
    require("git");
    require("ssh-keygen");
    assertThat(run("git", "init", "-q").status).isZero();
    String armour =
        test.call(tx -> test.keys().commitSigner(tx, test.team()))
            .apply((HEADERS + "\nChange\n").getBytes(UTF_8));
    String signed = HEADERS + "gpgsig " + armour.strip().replace("\n", "\n ") + "\n\nChange\n";
    String commitKey = test.call(tx -> test.keys().commitPublicKey(tx, test.team()));

    Outcome good = verifyCommit(signed, commitKey);
    assertThat(good.output).contains("Good \"git\" signature for team");
    assertThat(good.status).isZero();
    assertThat(verifyCommit(signed.replace("\nChange\n", "\nOther\n"), commitKey).status)
        .isNotZero();
    assertThat(verifyCommit(signed, SshSignature.publicKeyLine(ledgerKey())).status).isNotZero();
  }

  @Test
  void opensslVerifiesTheKeptCheckpoint() throws Exception {
    require("openssl");
    String[] note = Files.readString(test.checkpointFile()).split("\n\n", 2);
    byte[] signature = Base64.getDecoder().decode(note[1].strip().split(" ", 3)[2]);
    HexFormat hex = HexFormat.of();
    Files.write(
        folder.resolve("key"),
        hex.parseHex("302a300506032b6570032100" + hex.formatHex(ledgerKey().bytes())));
    Files.write(folder.resolve("sig"), Arrays.copyOfRange(signature, 4, signature.length));
    String[] verify =
        "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in text -sigfile sig"
            .split(" ", -1);

    Files.writeString(folder.resolve("text"), note[0] + "\n");
    assertThat(run(verify).status).isZero();
    Files.writeString(folder.resolve("text"), note[0].replace("\n1\n", "\n2\n") + "\n");
    assertThat(run(verify).status).isNotZero();
  }

  @Test
  void theDatabasesOwnerCannotPutAnotherKeyInItsPlace() {
    test.asOwner(
        """
        update team_key set (name, wrapped) =
          (select name, wrapped from team_key where TEAM and signs = 'commits')
        where TEAM and signs = 'ledger'
        """);
    assertThatThrownBy(this::ledgerKey).hasMessageContaining("copied from another row");
  }

  @Test
  void theKeyOfFingerprintsOutlivesANewWrappingKey() throws Exception {
    byte[] key = test.call(tx -> test.keys().fingerprintKey(tx, test.team()));
    Files.write(folder.resolve("home/keys/signing/0002-0123456789abcdef"), new byte[32]);

    byte[] later = test.call(tx -> test.keys().fingerprintKey(tx, test.team()));
    assertThat(later).isEqualTo(key);
  }

  private VerifierKey ledgerKey() {
    return test.call(tx -> test.ledger().verifierKey(tx, test.team()));
  }

  private Outcome verifyCommit(String commit, String key) throws Exception {
    Files.writeString(folder.resolve("commit"), commit);
    Files.writeString(folder.resolve("signers"), "team " + key + "\n");
    String id = run("git", "hash-object", "-w", "-t", "commit", "commit").output.strip();
    return run("git", "-c", "gpg.ssh.allowedSignersFile=signers", "verify-commit", id);
  }

  private record Outcome(int status, String output) {}

  private Outcome run(String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), output);
  }

  static void require(String program) {
    boolean present =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    if ("1".equals(System.getenv("COUNTERSIGN_TEST_ALL"))) {
      assertThat(present).as(program + " is installed").isTrue();
    }
    assumeTrue(present, program + " is not installed");
  }
}
