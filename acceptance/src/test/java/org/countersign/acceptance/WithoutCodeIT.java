package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.countersign.cli.standin.StandInConnector;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team that has never seen git: from an uploaded document to an approved text that is sent. */
@Slow
class WithoutCodeIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String KEY = "medlar-3318-meadow";
  private static final String REQUEST =
      "# Request\n\nMay we hold a street party on **12 June**?\n\n"
          + Visitor.MARKUP
          + " ![map](https://example.org/map.png)\n";

  /** It can write its reply only from the upload and the attachment. */
  private static final String CLERK =
      """
      if grep -q 'Send the approved' "$COUNTERSIGN_BRIEF"; then
        text=$(awk '{printf "%s\\\\n", $0}' letters/reply.md)
        curl -s "$COUNTERSIGN_CONNECTOR_MAIL" -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params":
          {"name": "send_message", "arguments": {"to": "applicant@example.org", "text": "'"$text"'"}}}'
        SENT
      else
        day=$(grep -oh '[0-9]* June' incoming/*.md) fee=$(grep party /countersign/input/attachments/fees.csv | cut -d';' -f2)
        mkdir -p letters
        printf '# Your street party\\n\\nYou may hold it on **%s**.\\n\\n- The fee is %s.\\n' "$day" "$fee" > letters/reply.md
      fi
      """
          .replace("SENT", SampleTeam.status("done", "The reply is sent."));

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation).kept("documents").worker(CLERK);

  @Test
  void anUploadBecomesAnApprovedTextWhoseSendingWaitsForAPerson() throws IOException {
    Visitor clerk = CHROMIUM.signIn("/new-team");
    clerk.fill("Team name", team.name).tick("No git: this server keeps the files", true);
    assertThat(clerk.box("Repository name")).hasValue("documents");
    new Wizard(clerk).next("Provider").noProvider().bots(team).create(team);

    clerk.follow("Add files").chooseFiles("Choose files", file("Straßenfest.md", REQUEST));
    clerk.fill("Folder", "incoming");
    clerk.press("Upload now");
    clerk.find(".files summary").click();
    assertThat(clerk.find(".document strong")).hasText("12 June");
    clerk.seesAsText(clerk.find(".document"), "");

    clerk.follow("New brief").fill("Objective", "Answer the request.").fill("Paths", "letters/**");
    clerk.chooseFiles("Attach files", file("fees.csv", "Permit;Fee\nStreet party;40 EUR\n"));
    clerk.press("Submit brief");
    assertThat(clerk.panel("Result").locator(".document"))
        .hasText("Your street party You may hold it on 12 June. The fee is 40 EUR.");
    clerk.find(".attachments summary").click();
    assertThat(clerk.find(".sheet td")).hasText(new String[] {"Street party", "40 EUR"});
    TaskView reply = team.settled("T-1");
    assertThat(reply.briefClass()).isEqualTo("document");
    assertThat(team.cli("file", "show", "letters/reply.md").exits(2).code())
        .isEqualTo("file-unknown");
    String version = reply.head().shortId();
    clerk.button("Approve version " + version).waitFor();
    clerk.press("Approve version " + version).confirm("Approve " + version);
    assertThat(team.settled("T-1").state()).isEqualTo(TaskState.MERGED);
    team.verify(team.evidence("T-1")).exits(0);

    clerk.follow("Files").find("summary:has-text('History')").click();
    assertThat(clerk.the(AriaRole.LINK, "Approved in T-1")).isVisible();
    String approved;
    try (ZipFile all = new ZipFile(clerk.download("Download all", team.folder()).toFile())) {
      assertThat(all.stream().map(ZipEntry::getName))
          .containsExactly("incoming/Straßenfest.md", "letters/reply.md");
      approved =
          new String(all.getInputStream(all.getEntry("letters/reply.md")).readAllBytes(), UTF_8);
    }

    try (StandInConnector mail = StandInConnector.start(KEY)) {
      team.file.put("connectors", List.of(mail.entry("mail", "MAIL_KEY")));
      team.worker.put("connectors", List.of("mail"));
      team.apply().secret("MAIL_KEY", KEY);
      clerk.follow("New brief").fill("Objective", "Send the approved reply.");
      clerk.choose("Class", "Analysis").press("Submit brief");

      assertThat(clerk.find(".held-call")).containsText("applicant@example.org");
      assertThat(clerk.find(".held-call")).containsText("The fee is 40 EUR.");
      assertThat(mail.calls()).isEmpty();
      clerk.press("Allow");

      assertThat(team.settled("T-2").summary()).isEqualTo("The reply is sent.");
      assertThat(mail.sent())
          .singleElement()
          .extracting(sent -> sent.path("text").asString())
          .isEqualTo(approved);
    }
  }

  @Test
  void theCommandLineSendsAndFetchesFilesLargerThanARequest() throws IOException {
    team.worker("mkdir docs; wc -c < /countersign/input/attachments/scan.txt > docs/size.txt")
        .apply();
    String content = "A line of a long scan.\n".repeat(100_000);
    String scan = file("scan.txt", content).toString();
    Path saved = team.folder().resolve("saved");

    team.cli("file", "upload", scan, "--to", "in & out").exits(0);
    assertThat(team.cli("file", "upload", file("AGENTS.md", "Be kind.").toString()).exits(1).code())
        .isEqualTo("path-reserved");
    team.cli(
            "task",
            "submit",
            file("brief.md", SampleTeam.BRIEF).toString(),
            "--attach",
            scan,
            "--wait")
        .exits(0);
    assertThat(
            team.cli("file", "show", "docs/size.txt", "--task", "T-1")
                .exits(0)
                .json()
                .path("text")
                .asString())
        .isEqualTo(content.length() + "\n");
    team.cli("task", "attachments", "T-1", "scan.txt", "--out", saved.toString()).exits(0);
    assertThat(saved).hasContent(content);

    team.cli("file", "remove", "in & out/scan.txt").exits(0);
    assertThat(team.cli("file", "list").exits(0).json().path("files")).isEmpty();
    String first = team.cli("file", "history").exits(0).json().at("/versions/1/commit").asString();
    Files.delete(saved);
    team.cli("file", "download", "in & out/scan.txt", "--commit", first, "--out", saved.toString())
        .exits(0);
    assertThat(saved).hasContent(content);
  }

  private Path file(String name, String content) {
    return SampleTeam.write(team.folder().resolve(name), content);
  }
}
