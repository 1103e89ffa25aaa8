package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Halts, instruments and four eyes through the command line, as two people. */
class AuthorityIT {
  private static final String DIGEST = "d".repeat(64);

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void aHaltStopsAReadyTaskUntilItIsRetractedByItsWholeId() {
    TaskView task = team.apply().run(BRIEF);
    String first = id(team.cli("halt", "raise", "--reason", "An incident."));
    String second = id(team.cli("halt", "raise", "--task", task.id(), "--reason", "Another."));

    assertThat(
            team.cli("task", "approve", task.id(), "--commit", task.head().hex()).exits(1).code())
        .isEqualTo("halted");
    assertThat(team.cli("halt", "retract", first.substring(0, 6), "--reason", "Over.").code())
        .isEqualTo("halt-unknown");
    assertThat(plain("halt", "retract", first, "--reason", "Over.")).contains("Still open", second);
    assertThat(team.show(task.id()).state()).isEqualTo(TaskState.HALTED);
    team.cli("halt", "retract", second, "--reason", "Over too.").exits(0);

    assertThat(plain("halt", "list", "--all")).contains(first, second, "An incident.");
    assertThat(team.show(task.id()).state()).isEqualTo(TaskState.READY);
    assertThat(team.approve(task).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.verify(team.evidence(task.id())).exits(0).out())
        .contains("retracted halt " + second);
  }

  @Test
  void aSignedWaiverAndApprovalCanBeCheckedAgainstTheApproversKey() throws IOException {
    Installation.require(Files.isExecutable(Path.of("/usr/bin/ssh-keygen")), "ssh-keygen");
    Colleague second = approver(team.gate("false").apply());
    String key = sshKey("approver");
    String added =
        as(second, "roster", "add-key", key + ".pub").exits(1).json().path("request").asString();
    team.cli("request", "approve", added).exits(0);
    team.file.put("authority", Map.of("signatures", "all"));
    TaskView task = team.apply().run(BRIEF);
    assertThat(plain("task", "show", task.id())).contains("waiver request --task " + task.id());

    String waiver =
        id(
            team.cli(
                "waiver",
                "request",
                "--task",
                task.id(),
                "--reason",
                "The gate is broken.",
                "--ticket",
                "OPS-1"));
    assertThat(second.cli("inbox").exits(0).out()).contains(waiver);
    assertThat(team.cli("request", "approve", waiver).exits(1).code()).isEqualTo("four-eyes");
    assertThat(as(second, "request", "approve", waiver).exits(1).code())
        .isEqualTo("signature-needed");
    assertThat(as(second, "request", "approve", waiver, "--sign-with", sshKey("stranger")).code())
        .isEqualTo("signature-invalid");
    as(second, "request", "approve", waiver, "--sign-with", key).exits(0);
    String head = team.settled(task.id()).head().hex();
    assertThat(
            as(second, "task", "approve", task.id(), "--commit", "0000000", "--sign-with", key)
                .code())
        .isEqualTo("statement-mismatch");
    as(second, "task", "approve", task.id(), "--commit", head, "--sign-with", key, "--wait")
        .exits(0);

    String evidence = team.evidence(task.id()).toString();
    Path page = team.folder().resolve("page.html");
    Function<String, Ran> verify =
        signers ->
            installation.cli(
                "verify",
                evidence,
                "--key",
                team.key().toString(),
                "--signers",
                signers + ".pub",
                "--html",
                page.toString());
    assertThat(verify.apply(key).exits(0).out())
        .contains(
            second.name + "\" approved waiver " + waiver + ", signing with",
            "Sandbox image: local sha256:");
    assertThat(page).content().contains("Valid evidence for commit", waiver);
    assertThat(verify.apply(team.folder() + "/stranger").exits(1).out())
        .contains("which is not among the signers");
    assertThat(page).content().contains("NOT valid");
    assertThat(plain("ledger", "audit")).contains("Sound.", waiver + " is spent");
  }

  @Test
  void aConditionalClearanceIsSpentOnceOnExactlyItsAct() {
    Colleague second = approver(team.apply());
    String id =
        id(
            team.cli(
                "clearance",
                "request",
                "--act",
                "deploy",
                "--target",
                "prod/eu",
                "--digest",
                DIGEST,
                "--reason",
                "Release."));
    Function<String, Ran> use =
        target ->
            team.cli(
                "clearance", "use", id, "--act", "deploy", "--target", target, "--digest", DIGEST);
    assertThat(use.apply("prod/eu").exits(1).code()).isEqualTo("instrument-pending");

    JsonNode approved =
        as(second, "clearance", "approve", id, "--condition", "A backup exists.").exits(0).json();
    assertThat(approved.path("verdict").asString()).isEqualTo("CONDITIONAL_PASS");
    assertThat(use.apply("prod/eu").exits(1).code()).isEqualTo("conditions-open");
    as(second, "clearance", "verify", id, "--condition", "1", "--evidence", "Restored it.")
        .exits(0);

    assertThat(use.apply("prod/us").exits(1).code()).isEqualTo("instrument-mismatch");
    use.apply("prod/eu").exits(0);
    assertThat(use.apply("prod/eu").exits(1).code()).isEqualTo("instrument-spent");
    assertThat(plain("clearance", "show", id))
        .contains("A backup exists.", "Restored it.", second.name);
    assertThat(plain("clearance", "list", "--all")).contains(id);
    assertThat(plain("waiver", "list", "--all")).doesNotContain(id);
  }

  @Test
  void anotherTeamMergesUnderAGrantAndAClearance() {
    team.apply();
    SampleTeam holder = new SampleTeam(installation).apply();
    String grant =
        id(
            team.cli(
                "grant",
                "request",
                "--to",
                holder.name,
                "--path",
                "docs/**",
                "--write",
                "--reason",
                "Shared docs."));
    team.cli("grant", "approve", grant).exits(0);
    assertThat(holder.cli("grant", "held").exits(0).out()).contains(grant);
    assertThat(holder.cli("grant", "revoke", grant, "--reason", "No.").exits(1).code())
        .isEqualTo("instrument-foreign");

    TaskView task = holder.run("Repository: " + team.name + "/app\n" + BRIEF);
    assertThat(
            holder.cli("task", "approve", task.id(), "--commit", task.head().hex()).exits(1).code())
        .isEqualTo("clearance-needed");
    holder
        .cli(
            "request",
            "approve",
            id(holder.cli("clearance", "request", "--task", task.id(), "--reason", "Agreed.")))
        .exits(0);

    assertThat(holder.approve(task).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("more");
    assertThat(holder.verify(holder.evidence(task.id())).exits(0).out())
        .contains(grant, "approved clearance", "in a team of one");
    holder.cli("ledger", "audit").exits(0);
    team.cli("ledger", "audit").exits(0);
  }

  @Test
  void aWiderTeamFileWaitsAndItsCommandSaysSo() {
    Colleague second = approver(team.apply());
    team.worker.put("network", List.of("files.test"));
    String file =
        SampleTeam.write(team.folder().resolve("wider.yaml"), Json.write(team.file)).toString();

    assertThat(installation.cli("apply", file).exits(1).out())
        .contains("Nothing has changed yet", "files.test");
    String request =
        installation
            .cli("apply", file, "--json")
            .exits(1)
            .json()
            .path("waiting_request")
            .asString();
    as(second, "request", "approve", request).exits(0);

    assertThat(installation.cli("apply", file).exits(0).out()).contains("already as the file says");
    assertThat(plain("roster", "list")).contains(second.name, "Four eyes: on");
    team.cli("roster", "remove", second.name).exits(0);
    assertThat(as(second, "halt", "list").exit()).isNotZero();
  }

  private Colleague approver(SampleTeam of) {
    Colleague second = new Colleague(installation, "approver");
    of.cli("roster", "set", second.name, "--role", "approver").exits(0);
    return second;
  }

  private Ran as(Colleague person, String... arguments) {
    return person.cli(
        Stream.concat(Stream.of(arguments), Stream.of("--team", team.name, "--json"))
            .toArray(String[]::new));
  }

  private String plain(String... arguments) {
    return installation
        .cli(
            Stream.concat(Stream.of(arguments), Stream.of("--team", team.name))
                .toArray(String[]::new))
        .exits(0)
        .out();
  }

  private String sshKey(String name) {
    Ran.program(
            team.folder(),
            Map.of(),
            List.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name))
        .exits(0);
    return team.folder().resolve(name).toString();
  }

  private static String id(Ran ran) {
    return ran.exits(0).json().path("id").asString();
  }
}
