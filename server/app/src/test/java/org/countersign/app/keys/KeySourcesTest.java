package org.countersign.app.keys;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Requests;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.ledger.Chains;
import org.countersign.core.request.Changed;
import org.countersign.core.signature.VerifierKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With keys that OpenSSL made, and with a real SoftHSM token. */
class KeySourcesTest {
  private static final String PIN = "48151623";
  private static final Optional<Path> MODULE =
      Stream.of("/usr/lib/softhsm", "/usr/lib64/pkcs11", "/usr/local/lib/softhsm")
          .map(folder -> Path.of(folder, "libsofthsm2.so"))
          .filter(Files::exists)
          .findFirst();

  @TempDir Path folder;

  private final KeyChanges changes = get(KeyChanges.class);
  private final String source = "s" + UUID.randomUUID().toString().substring(0, 8);
  private TestTeam team;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
  }

  @Test
  void aKeyFileSignsTheLedgerAndItsAbsenceLosesNothing() throws IOException {
    Path pem = keyFile("ed25519");
    // As Notepad saves it.
    Files.writeString(
        pem, "\uFEFF" + Files.readString(pem).replace("\n", "\r\n"), StandardCharsets.UTF_16LE);
    rotate();
    String task = readyTask();

    Path away = Files.move(pem, folder.resolve("away"));
    refuses("key-source-missing", () -> team.approve(team.first, task));
    keyFile("ed25519");
    refuses("key-source-changed", () -> team.approve(team.first, task));
    Files.move(away, pem, StandardCopyOption.REPLACE_EXISTING);

    team.approve(team.first, task);
    team.merged(task);
    refuses("key-used", this::rotate);
    assertThat(changes.list(team.first, team.name).keys().getFirst().source()).isEqualTo(source);
    Proofs.hold(team);
  }

  @Test
  void theLedgersKeyIsTheOneThatOpensslSeesInTheFile() throws IOException {
    Path pem = keyFile("ed25519");
    rotate();

    String[] lines =
        TestTeam.run(folder, "openssl", "pkey", "-pubout", "-in", pem.toString()).split("\n", -1);
    assertThat(Base64.getDecoder().decode(lines[1]))
        .endsWith(VerifierKey.parse(get(Teams.class).ledgerKey(team.first, team.name)).bytes());
  }

  @Test
  void theOwnerCannotHaveThePublicKeyTakenForASeed() throws IOException {
    keyFile("ed25519");
    rotate();
    team.asOwner("update team_key set source = null");

    refuses("wrapped-value-altered", () -> Proofs.restarted(team).chain(Chains.AUTHORITY));
  }

  @Test
  void whatIsNoKeyIsRefusedBeforeAnybodyIsAsked() throws IOException {
    team.join(TeamRole.APPROVER);
    refuses("key-source-unknown", this::rotate);
    refuses("key-source-unknown", () -> changes.rotate(team.first, team.name, "../database"));
    Path pem = keyFile("ed448");
    refuses("key-source-invalid", this::rotate);
    Files.writeString(pem, "-----BEGIN PRIVATE KEY-----\nAAA\n-----END PRIVATE KEY-----");
    refuses("key-source-invalid", this::rotate);
    describe("file=" + pem, "pin=1234");
    refuses("key-source-invalid", this::rotate);
    Files.writeString(folder.resolve("pin"), PIN);
    describeToken(folder.resolve("absent.so"), "ledger");
    refuses("key-module-missing", this::rotate);
    describeToken(Path.of(System.getProperty("java.home"), "lib", "libzip.so"), "ledger");
    refuses("key-module-missing", this::rotate);

    assertThat(
            get(Requests.class)
                .list(team.first, team.name, Terms.Kind.ROTATION, false, 9)
                .requests())
        .isEmpty();
  }

  @Test
  void aTokenSignsTheLedgerAndItsAbsenceLosesNothing() throws Throwable {
    Path tokens = token();
    rotate();
    String task = readyTask();
    team.approve(team.first, task);
    List<Job> jobs = team.takeJobs();

    Path away = Files.move(tokens, folder.resolve("away"));
    Files.createDirectory(tokens);
    refuses("key-token-missing", () -> team.submit(TestTeam.BRIEF));
    refuses("key-token-missing", () -> jobs.forEach(get(TaskJobs.class)::perform));
    assertThat(Proofs.restarted(team).chain(Chains.task(task))).isNotEmpty();
    Proofs.hold(team);
    assertThat(team.merges()).isZero();
    Files.move(away, tokens, StandardCopyOption.REPLACE_EXISTING);

    jobs.forEach(get(TaskJobs.class)::perform);
    team.merged(task);
    changes.rotate(team.first, team.name, null);
    Files.delete(folder.resolve("pin"));
    team.merged(task);
    Proofs.hold(team);
  }

  @Test
  void aWrongPinIsTriedOnceAndTheRequestWaits() throws Throwable {
    token();
    Caller second = team.join(TeamRole.APPROVER);
    describeToken(MODULE.orElseThrow(), "other");
    refuses("key-source-invalid", this::rotate);
    describeToken(MODULE.orElseThrow(), "ledger");
    String request = rotate().request();

    Path pin = Files.writeString(folder.resolve("pin"), "00000000");
    refuses("key-pin-rejected", () -> team.allow(second, request));
    // Were it tried again, it would now be accepted.
    pkcs11("--change-pin", "--new-pin", "00000000");
    Path description = TestDatabase.home().keySources().resolve(source + ".properties");
    String right = Files.readString(description);
    Files.writeString(description, right.replace("token=" + source, "token=absent"));
    refuses("key-token-missing", () -> team.allow(second, request));
    Files.writeString(description, right);
    refuses("key-pin-rejected", () -> team.allow(second, request));

    Files.setLastModifiedTime(pin, FileTime.from(Instant.EPOCH));
    assertThat(team.allow(second, request).state()).isEqualTo(Request.State.APPLIED);
  }

  private Changed rotate() {
    return changes.rotate(team.first, team.name, source);
  }

  private String readyTask() {
    String id = team.submit(TestTeam.BRIEF);
    team.drain(id);
    return id;
  }

  private Path keyFile(String algorithm) throws IOException {
    TeamKeysTest.require("openssl");
    Path pem = folder.resolve("key.pem");
    TestTeam.run(folder, "openssl", "genpkey", "-algorithm", algorithm, "-out", pem.toString());
    describe("file = " + pem + " ");
    return pem;
  }

  /** Returns the folder that holds the token. */
  private Path token() throws Throwable {
    TeamKeysTest.require("softhsm2-util");
    TeamKeysTest.require("pkcs11-tool");
    assertThat(MODULE).as("SoftHSM's module").isPresent();
    Path tokens = Files.createDirectory(folder.resolve("tokens"));
    setVariable(
        "SOFTHSM2_CONF",
        Files.writeString(
                folder.resolve("softhsm2.conf"), "directories.tokendir = " + tokens + "\n")
            .toString());
    TestTeam.run(
        folder,
        "env",
        "SOFTHSM2_CONF=softhsm2.conf",
        "softhsm2-util",
        "--init-token",
        "--free",
        "--label",
        source,
        "--pin",
        PIN,
        "--so-pin",
        PIN);
    pkcs11("--keypairgen", "--key-type", "EC:edwards25519", "--label", "ledger");
    Files.writeString(folder.resolve("pin"), PIN + "\r\n");
    describeToken(MODULE.orElseThrow(), "ledger");
    return tokens;
  }

  private void pkcs11(String... arguments) {
    Stream<String> tool =
        Stream.of(
            "env",
            "SOFTHSM2_CONF=softhsm2.conf",
            "pkcs11-tool",
            "--module",
            MODULE.orElseThrow().toString(),
            "--token-label",
            source,
            "--login",
            "--pin",
            PIN);
    TestTeam.run(folder, Stream.concat(tool, Stream.of(arguments)).toArray(String[]::new));
  }

  private void describeToken(Path module, String label) throws IOException {
    describe(
        "module=" + module,
        "token=" + source,
        "label=" + label,
        "pin_file=" + folder.resolve("pin"));
  }

  private void describe(String... lines) throws IOException {
    Path sources = Files.createDirectories(TestDatabase.home().keySources());
    Files.write(sources.resolve(source + ".properties"), List.of(lines));
  }

  /** SoftHSM finds its settings in no other way, and Java has no call for it. */
  @SuppressWarnings("restricted")
  private static void setVariable(String name, String value) throws Throwable {
    Linker linker = Linker.nativeLinker();
    try (Arena arena = Arena.ofConfined()) {
      Object status =
          linker
              .downcallHandle(
                  linker.defaultLookup().findOrThrow("setenv"),
                  FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT))
              .invoke(arena.allocateFrom(name), arena.allocateFrom(value), 1);
      assertThat(status).isEqualTo(0);
    }
  }
}
