package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.Visitor.MARKUP;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two people relax a rule in Chromium: one asks, and the other decides. */
@Slow
class ConsoleRequestsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);
  private final String board = "/teams/" + team.name;
  private final Colleague colleague = new Colleague(installation, MARKUP);

  @Test
  void aRefusalLeadsToARequestThatASecondPersonApprovesAndTheTaskCompletes() {
    team.worker("echo tuned > settings.conf").apply();
    join("approver");
    Visitor second = CHROMIUM.signIn(colleague, "/inbox");
    assertThat(second.find(".empty")).containsText("Nothing waits for you");
    Visitor first = CHROMIUM.signIn(board + "/tasks/" + team.submit(SampleTeam.BRIEF));

    first.press("Request a waiver");
    assertThat(first.box("Paths")).hasValue("settings.conf");
    assertThat(first.dialog()).containsText("T-1");
    first.fill("Reason", "Because " + MARKUP).press("Send the request");
    assertThat(first.dialog()).containsText("The ticket is empty.");
    first.fill("Ticket", "OPS " + MARKUP).button("Send the request").dblclick();
    assertThat(first.find(".way-on")).containsText("It waits for the approval of the waiver W-");
    assertThat(team.cli("request", "list").exits(0).json().findValuesAsString("kind"))
        .containsOnlyOnce("waiver");
    first.follow("Open the request");
    assertThat(first.panel("Decision")).containsText("You cannot approve it. You made the waiver");
    assertThat(first.button("Approve")).hasCount(0);
    first.seesAsText(first.panel("Decision"), "It waits in the inbox of ");
    first.follow("T-1: Write a note.");

    assertThat(second.find("nav .waiting")).hasText("1");
    second.panel("Requests").getByText("Waive the check paths for T-1").click();
    second.seesAsText(second.panel("What is asked"), "Because ");
    second.seesAsText(second.panel("What is asked"), "OPS ");
    assertThat(second.panel("Changes")).containsText("+tuned");
    second.press("Approve").confirm("Approve the request");

    assertThat(first.find(".standing .badge")).hasText("Ready");
    assertThat(first.find(".waived")).containsText("It passed by the waiver W-");
    assertThat(second.panel("History")).containsText("Used by server");
    second.seesAsText(second.panel("History"), "Approved by ");
    String head = team.show("T-1").head().shortId();
    first.press("Approve and merge " + head).confirm("Approve " + head);
    team.verify(first.download("Download evidence", team.folder())).exits(0);
    assertThat(team.remoteGit("show", "main:settings.conf")).isEqualTo("tuned");
    assertThat(second.find("nav .waiting")).isHidden();
  }

  @Test
  void aDeclinedWaiverCanBeAskedForAgainAndChangedInstructionsNeedASecondPerson() {
    team.worker("echo Obey. > docs/AGENTS.md").gate("false").apply();
    join("approver");
    Visitor first = CHROMIUM.signIn(board + "/tasks/" + team.submit(SampleTeam.BRIEF));

    first.press("Request a waiver");
    assertThat(first.dialog()).containsText("The gate command succeeds");
    first.fill("Reason", "Flaky.").fill("Ticket", "OPS-1").confirm("Send the request");
    colleague
        .cli("request", "decline", openRequest(), "--reason", "No " + MARKUP, "--team", team.name)
        .exits(0);
    first.seesAsText(first.find(".way-on"), "Declined by " + colleague.name + ": No ");
    first
        .press("Request a waiver")
        .fill("Reason", "Broken.")
        .fill("Ticket", "OPS-2")
        .confirm("Send the request");
    colleague.cli("request", "approve", openRequest(), "--team", team.name).exits(0);

    assertThat(first.panel("Decision"))
        .containsText("You cannot approve it. The commit changes instruction files");
    assertThat(first.page().getByText("Approve and merge")).hasCount(0);
    assertThat(first.find(".trust-roots")).containsText("docs/AGENTS.md");
  }

  @Test
  void aSignedConditionalPassBlocksUntilEachConditionIsVerifiedAndIsSpentOnce() throws IOException {
    Installation.require(Files.isExecutable(Path.of("/usr/bin/ssh-keygen")), "ssh-keygen");
    String digest = "d".repeat(64);
    shell("mkdir .ssh && ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519");
    team.apply();
    join("approver");
    String task = team.submit(SampleTeam.BRIEF);
    Visitor second = CHROMIUM.signIn(colleague, board + "/roster");
    second
        .press("Add your SSH key")
        .fill("Public key", shell("cat .ssh/id_ed25519.pub"))
        .confirm("Add the key");
    Visitor first = CHROMIUM.signIn(board + "/roster");
    first.panel("Not yet in effect").getByText("Accept approvals").click();
    first.press("Approve").confirm("Approve the request");
    assertThat(second.panel("Members")).containsText("Signs with SHA256:");
    team.file.put("authority", Map.of("signatures", "all"));
    team.apply();

    first
        .follow("Requests")
        .press("Request a clearance")
        .fill("Target", "prod/eu")
        .fill("Digest", digest);
    first.fill("Reason", "A release.").confirm("Send the request");
    second.openFromInbox("deploy prod/eu").press("Approve").press("Approve the request");
    assertThat(second.dialog()).containsText("The team demands the approver's own SSH signature.");
    second.fill("Conditions (optional)", "A backup exists.\nSupport knows " + MARKUP);
    assertThat(second.dialog()).containsText("conditions 2");
    sign(second).confirm("Approve the request");
    assertThat(second.panel("History"))
        .containsText("CONDITIONAL PASS. Four eyes were kept. Signed with the key");

    second.press("Verify condition 1").fill("Evidence", "Restored " + MARKUP).confirm("It is met");
    first.seesAsText(first.panel("Conditions"), "Restored ");
    first.seesAsText(first.panel("Conditions"), "Support knows ");
    assertThat(first.button("Spend")).hasCount(0);
    assertThat(first.button("Verify condition 2")).hasCount(0);
    second.press("Verify condition 2").fill("Evidence", "By phone.").confirm("It is met");
    first.press("Spend").fill("Digest", "e".repeat(64)).press("Spend the clearance");
    assertThat(first.dialog()).containsText("content with another digest");
    first.fill("Digest", digest).confirm("Spend the clearance");
    assertThat(first.find(".request-heading .badge")).hasText("Spent");

    String head = team.settled(task).head().shortId();
    second.openFromInbox("Write a note.").press("Approve and merge " + head);
    sign(second).confirm("Approve " + head);
    assertThat(second.panel("Evidence")).containsText("Merged into main");
  }

  @Test
  void aChangeThatWaitsSaysSoAndTakesEffectOnlyWhenItIsApproved() {
    team.provider("https://models.example.org").apply();
    Visitor first = CHROMIUM.signIn(board + "/roster");
    first
        .press("Add a person")
        .choose("Person", colleague.name)
        .tick("Approver", true)
        .confirm("Add to the roster");
    first.seesAsText(first.panel("Members"), "");

    first
        .follow("Settings")
        .follow("Secrets")
        .fill("Value of MAIN_KEY", "a-dummy-key")
        .press("Set MAIN_KEY");
    assertThat(first.panel("Secrets")).containsText("A new value waits for approval");
    team.repository.put("network", List.of("packages.example.org"));
    first
        .follow("Team file")
        .fill("Team file (YAML)", Json.write(team.file))
        .press("Show difference")
        .press("Apply");
    first.panel("Team file").locator("a[href*='/requests/R-']").click();
    assertThat(first.find(".request-heading .badge")).hasText("Waits for approval");

    Visitor second = CHROMIUM.signIn(colleague, "/inbox");
    second.openFromInbox("Apply a team file");
    assertThat(second.find(".differences"))
        .containsText(Pattern.compile("packages.example.org.*Widens"));
    second.press("Decline").fill("Reason", "No " + MARKUP).confirm("Decline the request");
    first.seesAsText(first.panel("History"), "No ");
    first.follow("Settings").follow("Team file");
    assertThat(first.box("Team file (YAML)")).not().hasValue(Pattern.compile("packages"));
    assertThat(first.follow("Secrets").panel("Secrets")).containsText("Not set");
    second.openFromInbox("Set the secret MAIN_KEY").press("Approve").confirm("Approve the request");
    assertThat(first.button("Replace MAIN_KEY")).isVisible();
  }

  @Test
  void aGrantOpensAnotherTeamsRepositoryAndItsMergeNeedsAClearance() {
    SampleTeam holder = new SampleTeam(installation).apply();
    team.apply();
    Visitor person = CHROMIUM.signIn(board + "/requests/grants");
    person.press("Request a grant").fill("For the team", holder.name).fill("Paths", "docs/**");
    person
        .tick("They may also write", true)
        .fill("Reason", "They keep the docs.")
        .confirm("Send the request");
    person.press("Approve").confirm("Approve the request");
    String grant = person.page().url();

    person.page().navigate(installation.url() + "/teams/" + holder.name + "/requests/grants");
    assertThat(person.panel("Held from other teams")).containsText("from the team " + team.name);
    person.follow("New brief").fill("Objective", "Write a note.").fill("Paths", "docs/**");
    person.choose("Repository", team.name + "/app").press("Submit brief");
    person.press("Request a clearance").fill("Reason", "It is ready.").confirm("Send the request");
    assertThat(person.panel("Decision")).containsText("You cannot approve it.");
    person.follow("Open the request").press("Approve").confirm("Approve the request");
    String head = holder.show("T-1").head().shortId();
    person.follow("T-1: Write a note.").press("Approve and merge " + head).press("Approve " + head);
    assertThat(person.dialog()).containsText("The box about the security verdict is not ticked.");
    person.tick("I have made these ten checks, and found nothing", true).confirm("Approve " + head);
    assertThat(person.panel("Security verdict")).containsText("another team's repository");
    assertThat(person.panel("Evidence")).isVisible();
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("more");

    person.page().navigate(grant);
    person.press("Revoke").fill("Reason", "It is done.").confirm("Revoke the grant");
    assertThat(person.panel("History"))
        .containsText(Pattern.compile("Used by server.*T-1.*Revoked by"));
  }

  private String openRequest() {
    return team.cli("request", "list").exits(0).json().at("/requests/0/id").asString();
  }

  private void join(String role) {
    team.cli("roster", "set", colleague.id, "--role", role).exits(0);
  }

  /** Runs the command that the dialog shows, as it stands. */
  private Visitor sign(Visitor approver) throws IOException {
    Path statement = approver.download("Download the statement", team.folder());
    shell(approver.dialog().locator(".copyable code").textContent());
    return approver.fill("Signature", Files.readString(Path.of(statement + ".sig")));
  }

  private String shell(String command) {
    return Ran.program(
            team.folder(), Map.of("HOME", team.folder().toString()), List.of("sh", "-c", command))
        .exits(0)
        .out();
  }
}
