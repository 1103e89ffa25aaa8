package org.countersign.cli.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.Cli;
import org.countersign.cli.invocation.Program;
import org.countersign.core.Json;
import org.countersign.core.ledger.CanonicalJson;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.witness.WitnessKey;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class VerifyRangeTest {
  private static final String NOTES = "refs/notes/countersign:refs/notes/countersign";

  private final SignedMerges team = new SignedMerges("payments");
  private Cli cli;
  private Program git;
  private Program bot;
  private String base;
  private String head;
  private String merge;

  @BeforeEach
  void mergeATask(@TempDir Path folder) {
    cli = new Cli(folder);
    git = cli.repository("app", Map.of());
    bot = git.with(Map.of("GIT_AUTHOR_EMAIL", "coder@countersign.invalid"));
    base = git.run("rev-parse", "HEAD");
    head = commit(bot, "Work", base);
    merge = commit(bot, "Merge", base, head);
    git.run("update-ref", "HEAD", merge);
    note("countersign", merge, team.evidence(base, head, merge));
    cli.write("team.key", team.key());
  }

  @Test
  void evidenceCoversItsMergeAndTheApprovedCommitAndNothingBeforeOrAfter() {
    assertThat(statuses(verify("app", "HEAD").exits(0)))
        .containsExactly("valid", "valid", "person");
    assertThat(cli.run("verify", "--repo", "app", "HEAD", "--key", "team.key").exits(0).out())
        .contains("T-2, delivered to trunk", "With valid evidence: 2.");
    verify("app", base + "..HEAD", "--every-commit").exits(0);

    String after = commit(bot, "After", merge);
    String disguised = commit(git, "Not a bot, it says", after);
    String squashed = commit(git, "Squash\n\n    Countersign-Task: T-2", disguised);
    assertThat(statuses(verify("app", base + ".." + squashed).exits(1)))
        .containsExactly("missing", "person", "missing", "valid", "valid");
    verify("app", after + ".." + disguised).exits(0);
    verify("app", after + ".." + disguised, "--every-commit").exits(1);

    String nextHead = commit(bot, "More", after);
    note("countersign", nextHead, team.evidence(after, nextHead, nextHead));
    assertThat(statuses(verify("app", merge + ".." + nextHead).exits(1)))
        .containsExactly("valid", "missing");
  }

  @Test
  void aNoteCopiedToAMergeWithACommitSlippedInCoversNothing() {
    String forged = commit(bot, "Merge", base, commit(bot, "Slipped in", head));
    git.run("notes", "--ref=countersign", "copy", merge, forged);
    Cli.Result result = verify("app", base + ".." + forged).exits(1);
    assertThat(statuses(result)).containsExactly("invalid", "missing", "missing");
    assertThat(result.json().at("/problems/0").asString()).contains("another commit, " + merge);

    git.run("replace", "--graft", forged, base);
    cli.write("app/.git/info/grafts", forged + " " + base + "\n");
    assertThat(statuses(verify("app", base + ".." + forged))).hasSize(3);
  }

  @Test
  void everyKeyAndDemandCounts() {
    SignedMerges other = new SignedMerges("orders");
    String theirs = commit(bot, "Theirs", merge);
    note("countersign", theirs, other.evidence(merge, theirs, theirs));
    cli.write("other.key", other.key());
    cli.write("revoked.key", "revoked " + other.key());
    assertThat(statuses(verify("app", theirs).exits(1))).startsWith("invalid", "valid");
    verify("app", theirs, "--key", "other.key").exits(0);
    verify("app", theirs, "--key", "other.key", "--key", "revoked.key").exits(1);

    SigningKey stranger = SigningKey.generate("witness");
    assertThat(
            verify("app", "HEAD", "--witness", new WitnessKey(stranger.verifierKey()).toString())
                .exits(1)
                .out())
        .contains("no cosignature");
    cli.write("approvers", SshSignature.publicKeyLine(stranger.verifierKey()));
    verify("app", "HEAD", "--signers", "approvers").exits(1);
  }

  @Test
  void aCloneIsToldWhatItLacks() {
    git.run("clone", "--quiet", "--depth=1", cli.folder.resolve("app").toUri().toString(), "../ci");
    Program ci = git.in(cli.folder.resolve("ci"));
    for (String range : List.of("HEAD", base + "..HEAD")) {
      assertThat(verify("ci", range).exits(3).out()).contains("git fetch --unshallow");
    }
    ci.run("fetch", "--quiet", "--unshallow");
    assertThat(verify("ci", "HEAD").exits(1).json().at("/next_steps/0").asString())
        .endsWith("git fetch origin +" + NOTES);
    ci.run("fetch", "--quiet", "origin", "+" + NOTES);
    verify("ci", "HEAD").exits(0);
  }

  @Test
  void noProgramRunsThatTheRepositoryNames() {
    Path trace = cli.folder.resolve("ran");
    Path program = cli.write("program", "#!/bin/sh\n: > '" + trace + "'\nexit 1\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    git.run("config", "uploadpack.allowFilter", "true");
    git.run(
        "clone",
        "-qn",
        "--filter=blob:none",
        cli.folder.resolve("app").toUri().toString(),
        "../ci");
    Program ci = git.in(cli.folder.resolve("ci"));
    ci.run("fetch", "--quiet", "origin", NOTES);
    for (String key :
        List.of("remote.origin.uploadpack", "core.fsmonitor", "core.pager", "gpg.program")) {
      ci.run("config", key, program.toString());
    }
    assertThat(verify("ci", "HEAD").exits(3).errorCode()).isEqualTo("repository-incomplete");
    assertThat(trace).doesNotExist();

    ci.run("config", "--unset", "remote.origin.uploadpack");
    ci.run("-c", "core.fsmonitor=", "fetch", "--refetch", "--no-filter", "origin", "+" + NOTES);
    verify("ci", "HEAD").exits(0);
    assertThat(trace).doesNotExist();
  }

  @Test
  void aTagNamedLikeTheBaseDoesNotEmptyTheRange() {
    String unapproved = commit(bot, "Unapproved", merge);
    git.run("update-ref", "refs/remotes/origin/main", merge);
    git.run("update-ref", "refs/tags/origin/main", unapproved);
    git.run("config", "core.warnAmbiguousRefs", "false");
    assertThat(verify("app", "origin/main.." + unapproved).exits(2).errorCode())
        .isEqualTo("bad-range");
    verify("app", "refs/remotes/origin/main.." + unapproved).exits(1);
  }

  @Test
  void aWrongCallIsNoFinding() {
    assertThat(verify("nowhere", "HEAD").exits(2).errorCode()).isEqualTo("not-a-repository");
    assertThat(verify("app", "nothing..HEAD").exits(2).errorCode()).isEqualTo("bad-range");
    verify("app", "HEAD", "--html", "page").exits(2);
    cli.run("verify", "file", "--key", "team.key", "--every-commit").exits(2);
    for (String nothing : List.of("..HEAD", "^HEAD", "HEAD:")) {
      assertThat(verify("app", nothing).exits(2).errorCode()).isEqualTo("bad-range");
    }
    assertThat(statuses(verify("app", "HEAD..HEAD").exits(0))).isEmpty();
  }

  @Test
  void aReceiptOfWoufCountsUnderItsSignersAndForItsCommits() {
    SigningKey key = SigningKey.generate("wouf");
    String line = SshSignature.publicKeyLine(key.verifierKey());
    String landed = commit(git, "Landed", commit(git, "Step", merge));
    String range = merge + ".." + landed;
    note("wouf-receipts", landed, receipt(key, landed, "green", 1));
    cli.write("signers", "workshop " + line);
    assertThat(statuses(verify("app", range, "--wouf-signers", "signers").exits(0)))
        .containsExactly("valid", "valid");
    assertThat(verify("app", range).exits(1).out()).contains("--wouf-signers");

    cli.write("others", "another " + line + "\nworkshop valid-before=\"20200101Z\" " + line);
    verify("app", range, "--wouf-signers", "others").exits(1);
    for (String bad :
        List.of(
            receipt(key, landed, "red", 1),
            receipt(key, landed, "green", 2),
            receipt(key, landed, "green", 2).replace("\"required\":2", "\"required\":1"),
            "{}")) {
      note("wouf-receipts", landed, bad);
      assertThat(statuses(verify("app", range, "--wouf-signers", "signers").exits(1)))
          .containsExactly("invalid", "person");
    }
  }

  /** Its commit is not here, so the last check is the first to fail. */
  @Test
  void theSignatureOfARealReceiptHolds() throws IOException {
    Path real =
        Path.of(
            System.getProperty("countersign.checkout"), "../shared/vectors/other-tools/real/wouf");
    assumeTrue(Files.exists(real), real + " is absent");
    note("wouf-receipts", base, Files.readString(real.resolve("receipt.json")));
    assertThat(
            verify("app", base, "--wouf-signers", real + "/receipt.allowed_signers").exits(1).out())
        .contains("Its receipt is for another commit, d6dfd27a");
  }

  private String receipt(SigningKey key, String landed, String gate, int reviews) {
    JsonNode receipt =
        Json.MAPPER.readTree(
            """
            {"schema": "wouf.receipt.v1", "team": "workshop", "task": "T-0001", "signed_at": "2030-01-02T03:04:05Z",
             "change": {"landed": "%1$s", "reviewed": "%1$s", "base": "%2$s", "landed_parent": "%3$s", "tree": "%4$s",
               "merge": "fast-forward"},
             "gate": {"state": "%5$s", "head": "%1$s"},
             "reviews": {"required": %6$d, "rounds": [{"counts": true, "verdict": "approve", "head": "%1$s"}]}}
            """
                .formatted(
                    landed,
                    merge,
                    git.run("rev-parse", landed + "^"),
                    git.run("rev-parse", landed + "^{tree}"),
                    gate,
                    reviews));
    return Json.write(
        Map.of(
            "receipt",
            receipt,
            "sig",
            SshSignature.sign(CanonicalJson.bytes(receipt), "wouf-receipt-v1", key)));
  }

  private static String commit(Program by, String message, String... parents) {
    List<String> arguments = new ArrayList<>(List.of("commit-tree", "HEAD^{tree}", "-m", message));
    Stream.of(parents).forEach(parent -> arguments.addAll(List.of("-p", parent)));
    return by.run(arguments.toArray(String[]::new));
  }

  private void note(String ref, String commit, String text) {
    git.run("notes", "--ref=" + ref, "add", "-f", "-F", cli.write("note", text).toString(), commit);
  }

  private Cli.Result verify(String repository, String range, String... more) {
    return cli.run(
        Stream.concat(
                Stream.of("verify", "--repo", repository, range, "--key", "team.key", "--json"),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private static List<String> statuses(Cli.Result result) {
    return result.json().get("commits").valueStream().map(c -> c.get("status").asString()).toList();
  }
}
