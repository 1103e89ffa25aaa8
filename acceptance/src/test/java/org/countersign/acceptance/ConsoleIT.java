package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static com.microsoft.playwright.options.AriaRole.TEXTBOX;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The console, as a person uses it in Chromium. */
class ConsoleIT {
  private static final String MARKUP = "<img id=planted src=x onerror=alert(1)>";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Page page = CHROMIUM.newPage();
  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void aBriefTypedInTheFormEndsAsAMergeWithEvidence() {
    team.gate("echo all is well").apply();
    signIn("/teams/" + team.name);

    the(LINK, "Write the first brief").click();
    box("Objective").fill("Write a note.");
    box("Acceptance criteria").fill("It exists.");
    box("Paths").fill("docs/**");
    the(BUTTON, "Submit brief").dblclick();

    assertThat(the(REGION, "Changes")).containsText("+more");
    assertThat(the(REGION, "Gate and reviews")).containsText("Approves");
    assertThat(team.cli("task", "list").exits(0).json().path("tasks").size()).isEqualTo(1);
    TaskView task = team.settled("T-1");
    assertThat(logOf("Gate")).containsText("all is well");
    approve(task);

    assertThat(the(REGION, "Evidence")).containsText("Merged into main");
    assertThat(team.remoteGit("log", "--format=%H", "main")).contains(task.head().hex());
    Path evidence = download("Download evidence");
    Path key = download("Download the team's key");
    Ran verified =
        installation.cli("verify", evidence.toString(), "--key", key.toString(), "--json").exits(0);
    assertThat(verified.json().path("commit").asString())
        .isEqualTo(team.remoteGit("rev-parse", "main"));
    the(LINK, "Board").click();
    assertThat(the(REGION, "Done")).containsText("Write a note.");
  }

  @Test
  void aRefusedBriefSaysWhyAndKeepsWhatWasTyped() {
    team.apply();
    signIn("/teams/" + team.name + "/new");

    box("Objective").fill("Write a note.");
    box("Paths").fill("../elsewhere/**");
    the(BUTTON, "Submit brief").click();
    assertThat(page.locator("vaadin-text-area[invalid]")).containsText("\"../elsewhere/**\"");

    the(BUTTON, "Markdown").click();
    box("Brief in Markdown").fill("Paths: **\nClass: urgent\nObjective: Hurry.");
    the(BUTTON, "Submit brief").click();
    assertThat(page.getByText("brief:2: there is no class \"urgent\"")).isVisible();
    assertThat(box("Brief in Markdown")).hasValue(Pattern.compile("Hurry"));

    the(BUTTON, "Form").click();
    assertThat(box("Objective")).hasValue("Write a note.");
  }

  @Test
  void aQuestionAppearsOnTheBoardAndItsAnswerReachesTheWorker() {
    team.worker(
            "grep -q 'In blue' \"$COUNTERSIGN_BRIEF\" && echo blue > docs/note.md || "
                + SampleTeam.status("question", "Which colour?", "The palette is old."))
        .apply();
    signIn("/teams/" + team.name);
    assertThat(page.getByText("No tasks yet")).isVisible();

    team.submit(SampleTeam.BRIEF);
    the(REGION, "Needs you").getByText("Which colour?").click();
    assertThat(page.locator(".notice").getByText("The palette is old.")).isVisible();
    box("Your answer").fill("In blue");
    awaitAnUpdate();
    awaitAnUpdate();
    assertThat(box("Your answer")).isFocused();
    the(BUTTON, "Send answer").click();

    assertThat(the(REGION, "Changes")).containsText("+blue");
  }

  @Test
  void aStalePageCannotApproveAndMustLookAgain() {
    team.worker(
            "if [ -e docs/note.md ]; then echo second; else echo first; fi >> docs/log.md; touch docs/note.md")
        .apply();
    TaskView read = team.run(SampleTeam.BRIEF);
    String main = team.remoteGit("rev-parse", "main");
    signInAt(read);
    the(BUTTON, "Approve and merge " + read.head().shortId()).click();
    Locator confirm = the(BUTTON, "Approve " + read.head().shortId());
    assertThat(confirm).isVisible();

    TaskView newer = team.act(read, "changes", "--message", "Once more.");
    assertThat(page.getByText("the task is now at " + newer.head().shortId())).isVisible();
    confirm.click();

    assertThat(page.locator("vaadin-dialog")).containsText("the task's head is " + newer.head());
    assertThat(team.show(read.id()).state()).isEqualTo(TaskState.READY);
    assertThat(team.remoteGit("rev-parse", "main")).isEqualTo(main);
    the(BUTTON, "Back").click();
    assertThat(page.getByText("To approve, first show")).isVisible();
    assertThat(page.getByText("Approve and merge")).isHidden();
    assertThat(the(REGION, "Changes")).not().containsText("+second");

    the(BUTTON, "Show the new commit").click();
    assertThat(the(REGION, "Changes")).containsText("+second");
    assertThat(the(REGION, "Gate and reviews")).containsText("on an earlier commit");
    approve(newer);
    assertThat(the(REGION, "Evidence")).isVisible();
  }

  @Test
  void aPersonCancelsRetriesAndAsksForChanges() {
    team.worker("cp \"$COUNTERSIGN_BRIEF\" docs/note.md").apply();
    signInAt(team.run(SampleTeam.BRIEF));

    the(BUTTON, "Cancel task").click();
    the(BUTTON, "Cancel the task").click();
    assertThat(page.locator(".standing .badge")).hasText("Cancelled");
    the(BUTTON, "Retry").click();
    assertThat(page.locator(".standing .badge")).hasText("Ready");
    the(BUTTON, "Ask for changes").click();
    box("What should be different?").fill("Mention the weather.");
    the(BUTTON, "Send to the worker").click();
    the(BUTTON, "Show the new commit").click();

    assertThat(the(REGION, "Changes")).containsText("Mention the weather.");
  }

  @Test
  void aPersonGoesOnWithTheRoundsThatAreLeft() {
    team.worker("echo more >> docs/note.md")
        .gate("test $(grep -c more docs/note.md) -gt 1")
        .apply();
    TaskView reworked = team.run(SampleTeam.BRIEF);
    team.cli("task", "cancel", reworked.id()).exits(0);
    signInAt(reworked);
    the(BUTTON, "Proceed without fresh rounds").click();

    assertThat(page.locator(".standing .badge")).hasText("Ready");
    assertThat(team.show(reworked.id()).flow().loops()).anyMatch(loop -> loop.used() == 1);
  }

  @Test
  void markupFromPeopleAndBotsStaysText() {
    team.worker(
            "printf '%1$s\\033[2J\\n' | tee 'docs/%1$s.md'; ".formatted(MARKUP)
                + SampleTeam.status("done", "Summary " + MARKUP, "Flag " + MARKUP))
        .reviewer(SampleTeam.verdict("approve", "$COUNTERSIGN_COMMIT", "Finding " + MARKUP))
        .apply();
    signInAt(team.run("Paths: docs/**\nObjective: Show " + MARKUP + "\n"));

    assertThat(page.locator("h1")).hasText("Show " + MARKUP);
    assertThat(the(REGION, "Brief")).containsText(MARKUP);
    assertThat(the(REGION, "Worker's summary")).containsText("Summary " + MARKUP);
    assertThat(page.locator(".notice").getByText("Flag " + MARKUP)).isVisible();
    assertThat(the(REGION, "Gate and reviews")).containsText("Finding " + MARKUP);
    assertThat(page.locator(".diff .path")).hasText("docs/" + MARKUP + ".md");
    assertThat(page.locator(".line.added")).hasText("+" + MARKUP + "\\x1b[2J");
    assertThat(logOf("Worker")).containsText(MARKUP);
    assertThat(page.locator("#planted")).hasCount(0);

    the(LINK, "Board").click();
    assertThat(the(REGION, "Needs you")).containsText("Show " + MARKUP);
    assertThat(page.locator("#planted")).hasCount(0);
  }

  @Test
  void aLinkOrAnImageFromPeopleAndBotsIsNeitherMadeNorFetched() {
    String elsewhere = "http://127.0.0.1:9/x";
    String lure =
        "![i](%1$s.png) [a](%1$s) <a href=%1$s>b</a> <img src=%1$s.png> %1$s".formatted(elsewhere);
    team.worker("echo '%s' | tee docs/note.md; ".formatted(lure) + SampleTeam.status("done", lure))
        .apply();
    signInAt(team.run("Paths: docs/**\nObjective: Show it.\nInputs: " + lure + "\n"));

    assertThat(the(REGION, "Brief")).containsText(lure);
    assertThat(the(REGION, "Worker's summary")).containsText(lure);
    assertThat(page.locator(".line.added")).containsText(lure);
    assertThat(logOf("Worker")).containsText(lure);
    assertThat(page.locator("[href^='%1$s'], [src^='%1$s']".formatted(elsewhere))).hasCount(0);
  }

  @Test
  void aTeamIsMadeFromAPastedFileAndThenChecked() {
    team.gate("echo the gate ran").provider("https://models.example.org");
    signIn("/new-team/file");

    box("Team file (YAML)").fill(Json.write(team.file));
    the(BUTTON, "Show difference").click();
    assertThat(page.getByText("This makes the team " + team.name)).isVisible();
    installation.cli("ledger", "key", "--team", team.name).exits(2);
    the(BUTTON, "Apply").click();

    assertThat(download("Download the team's key")).hasSameTextualContentAs(team.key());
    page.getByText("Set the team's secrets").click();
    box("Value of MAIN_KEY").fill("a-dummy-key");
    the(BUTTON, "Set MAIN_KEY").click();
    assertThat(the(BUTTON, "Replace MAIN_KEY")).isVisible();
    assertThat(box("Value of MAIN_KEY")).isEmpty();
    the(LINK, "Repositories").click();
    the(BUTTON, "Run check of app").click();
    assertThat(page.locator(".standing .badge")).hasText("Green");
    assertThat(logOf("Gate")).containsText("the gate ran");
  }

  @Test
  void withoutSignInThereIsNoPageAndNoData() {
    TaskView task = team.apply().run(SampleTeam.BRIEF);
    String board = "/teams/" + team.name;

    for (String path :
        List.of(
            "/",
            "/new-team",
            board,
            board + "/settings",
            board + "/requests",
            board + "/halts",
            board + "/roster",
            "/inbox",
            board + "/tasks/" + task.id(),
            "/?v-r=init&location=" + board.substring(1),
            "/styles/theme.css?v-r=init&location=")) {
      Response response = page.navigate(installation.url() + path);
      assertThat(response.status()).as(path).isEqualTo(401);
      assertThat(response.text()).contains("countersign console").doesNotContain(team.name);
    }
    assertThat(page.context().cookies()).isEmpty();
  }

  @Test
  void aLinkWorksOnceAndLeadsOnlyToTheConsole() {
    String link = link();
    page.request().head(link);

    page.navigate(link + "&to=" + installation.url() + "/new-team");
    assertThat(the(BUTTON, "Sign out")).isVisible();
    assertThat(page).hasURL(installation.url() + "/");

    leave();
    page.context().clearCookies();
    assertThat(page.navigate(link).status()).isEqualTo(401);
    assertThat(page.getByText("This link no longer works")).isVisible();
    assertThat(page.navigate(installation.url()).status()).isEqualTo(401);
  }

  @Test
  void theCookieIsRenewedKeptFromScriptsAndNoKeyToTheApi() {
    signIn("/new-team");
    Cookie first = page.context().cookies().getFirst();
    leave();

    Response redirect = page.navigate(link()).request().redirectedFrom().response();

    assertThat(redirect.headerValue("set-cookie"))
        .startsWith("countersign-")
        .contains("HttpOnly", "SameSite=Lax")
        .doesNotContain(first.value);
    assertThat(page.request().get(installation.url() + "/api/v1/teams").status()).isEqualTo(401);
    assertThat(statusWith(page.context().cookies().getFirst())).isEqualTo(200);
    assertThat(statusWith(first)).isEqualTo(401);
  }

  @Test
  void signingOutEndsTheSessionInEveryTab() {
    team.apply();
    signIn("/teams/" + team.name);
    Cookie cookie = page.context().cookies().getFirst();
    Page other = page.context().newPage();
    other.navigate(page.url());
    assertThat(other.getByText("No tasks yet")).isVisible();

    the(BUTTON, "Sign out").click();

    assertThat(page.getByText("countersign console")).isVisible();
    assertThat(other.getByText("countersign console")).isVisible();
    assertThat(statusWith(cookie)).isEqualTo(401);
  }

  @Test
  void theBrowserIsToldToRunNothingElseAndNotToFrameThePage() {
    APIResponse refused = page.request().get(installation.url());
    signIn("/new-team");
    APIResponse served = page.request().get(installation.url());
    for (APIResponse response : List.of(refused, served)) {
      assertThat(response.headers())
          .containsEntry("x-content-type-options", "nosniff")
          .containsEntry("referrer-policy", "same-origin");
      assertThat(response.headers().get("content-security-policy"))
          .contains("default-src 'none'", "frame-ancestors 'none'");
    }

    Object ran =
        page.evaluate(
            """
            () => {
              const script = document.createElement('script');
              script.textContent = 'window.planted = true';
              document.body.append(script);
              return window.planted === true;
            }
            """);

    assertThat(ran).isEqualTo(false);
    page.waitForCondition(() -> CHROMIUM.takeFault("Content Security Policy"));
  }

  private String link() {
    return installation.cli("console", "--json").exits(0).json().path("url").asString();
  }

  private void signIn(String to) {
    page.navigate(link() + "&to=" + to);
    assertThat(the(BUTTON, "Sign out")).isVisible();
    assertThat(page).hasURL(installation.url() + to);
  }

  /** An open page reloads when it loses its session, which would cut a navigation short. */
  private void leave() {
    page.navigate("about:blank");
  }

  private void signInAt(TaskView task) {
    signIn("/teams/" + task.team() + "/tasks/" + task.id());
  }

  private void approve(TaskView task) {
    the(BUTTON, "Approve and merge " + task.head().shortId()).click();
    the(BUTTON, "Approve " + task.head().shortId()).click();
  }

  /** The log of the one run of this kind, opened as a person would. */
  private Locator logOf(String kind) {
    Locator run = page.locator(".runs details:has(.run-kind:text-is('" + kind + "'))");
    if (run.getAttribute("open") == null) {
      run.locator("summary").click();
    }
    return run.locator(".log");
  }

  private Path download(String label) {
    Download download = page.waitForDownload(() -> the(LINK, label).click());
    Path file = team.folder().resolve(download.suggestedFilename());
    download.saveAs(file);
    return file;
  }

  private void awaitAnUpdate() {
    page.waitForResponse(response -> response.url().contains("v-r=uidl"), () -> {});
  }

  /** What a browser that holds only this cookie gets for the board. */
  private int statusWith(Cookie cookie) {
    try (Page stranger = CHROMIUM.newPage()) {
      stranger.context().addCookies(List.of(cookie));
      return stranger.request().get(installation.url()).status();
    }
  }

  private Locator the(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  private Locator box(String label) {
    return the(TEXTBOX, label);
  }
}
