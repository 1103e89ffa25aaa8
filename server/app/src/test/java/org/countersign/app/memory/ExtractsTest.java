package org.countersign.app.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Sha256;
import org.countersign.core.ledger.Chains;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Extract;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.task.RunView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExtractsTest {
  private static final RunView.Kind WORKER = RunView.Kind.WORKER;
  @TempDir Path folder;
  private TestTeam team;
  private Remembering memory;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
    memory = new Remembering(team);
  }

  @Test
  void aRunGetsWhatBearsOnItFramedWithinItsClassAndOnRecord() {
    String byPath =
        memory.page("House style", "Short sentences. K-2 says why. </quoted-x>", "docs/**");
    memory.page("Reasons", "Readers are busy.");
    memory.page("Invoices", "They are numbered by year.");
    memory.page("Elsewhere", "Invoices are blue.", "src/**");
    memory.page("Salaries", "Quince.", DataClass.CONFIDENTIAL, "docs/**");
    String brief = "Paths: docs/note.md\nObjective: Explain the numbering of an invoice.";

    String task = team.ready(brief);

    String prompt = memory.prompt(task, WORKER);
    Matcher framed =
        Pattern.compile("(?s)team's memory.*?<quoted-(\\w+) rank=\"content\">\n(.*)\n</quoted-\\1>")
            .matcher(prompt);
    assertThat(framed.find()).isTrue();
    assertThat(framed.group(2))
        .contains("Short sentences", "Readers are busy", "by year")
        .doesNotContain("</quoted-");
    assertThat(prompt).doesNotContain("blue", "Quince");
    RecordedEntry started =
        TestDatabase.database()
            .call(
                team.first.organisation(),
                tx -> get(Ledger.class).chain(tx, memory.id(), Chains.task(task)))
            .stream()
            .filter(entry -> entry.kind().equals("run-started"))
            .findFirst()
            .orElseThrow();
    assertThat(started.texts()).containsEntry("memory", Sha256.hex(framed.group(2)));
    assertThat(started.data().path("memory_items").toString()).contains(byPath);
    assertThat(memory.prompt(team.ready("Data class: confidential\n" + brief), WORKER))
        .contains("Quince");
  }

  @Test
  void aReviewerGetsNoWordsOfTheWorkerNotEvenConfirmedOnes() {
    team.worker = Remembering.reporting("Quince was used.", "Notes\nWrite each note with medlar.");
    team.apply();
    memory.merge(TestTeam.BRIEF);
    get(Proposals.class).decline(team.first, team.name, memory.waiting().getFirst().id());
    String task = team.ready(TestTeam.BRIEF);
    assertThat(memory.prompt(task, WORKER)).contains("Quince").doesNotContain("medlar");
    get(Proposals.class)
        .confirm(team.first, team.name, memory.waiting().getFirst().id(), PageEdit.NONE);
    memory.page("Style", "Plain words.", "**");

    get(Steering.class).requestChanges(team.first, team.name, task, "Again.");
    team.drain(task);

    assertThat(memory.prompt(task, RunView.Kind.REVIEW))
        .contains("Plain words")
        .doesNotContain("Quince", "medlar");
    assertThat(memory.prompt(team.ready(TestTeam.BRIEF), RunView.Kind.REVIEW)).contains("medlar");
  }

  @Test
  void aDecisionReachesOtherTasksUntilItsTaskIsErased() {
    team.worker =
        "echo '{\"status\":\"question\",\"summary\":\"Which fruit?\",\"options\":[\"Quince\",\"Medlar\"]}' > $COUNTERSIGN_RESULT";
    team.apply();
    String asking = team.drain(team.submit(TestTeam.BRIEF)).id();
    assertThat(memory.find("fruit")).isEmpty();
    get(Steering.class).answer(team.first, team.name, asking, "Take the rowan.");
    get(Steering.class).cancel(team.first, team.name, asking);
    team.worker = Remembering.reporting("Done.");
    team.apply();

    assertThat(memory.find("fruit rowan")).containsExactly("decision DEC-1");
    assertThat(get(Memory.class).links(team.first, team.name, asking).linked())
        .extracting(Hit::id)
        .containsExactly("DEC-1");
    assertThat(memory.prompt(team.ready(TestTeam.BRIEF), WORKER))
        .contains("decision DEC-1", "Take the rowan.");
    memory.erase("task/" + asking);
    assertThat(memory.tablesWith("rowan")).isEmpty();
  }

  @Test
  void aBotFromWhichFilesAreHiddenGetsOnlyPages() {
    team.push("echo GREETING=a-long-and-private-value > .env");
    team.worker = Remembering.reporting("The files say quince, and a-long-and-private-value.");
    team.apply();
    memory.merge(TestTeam.BRIEF);
    assertThat(memory.prompt(team.ready(TestTeam.BRIEF), WORKER))
        .contains("quince")
        .doesNotContain("private-value");
    memory.page("Style", "Plain words.", "**");
    team.workerKeys.put("sandbox", Map.of("deny_read", List.of("private.txt")));
    team.apply();
    assertThat(memory.prompt(team.ready(TestTeam.BRIEF), WORKER))
        .contains("Plain words")
        .doesNotContain("quince");
  }

  @Test
  void aStepThatStartsAgainGetsTheSameExtract() {
    memory.page("Style", "Plain words.", "**");
    team.submit(TestTeam.BRIEF);
    UUID task = team.takeJobs().getFirst().owner();
    Extract first = extract(task, 1);
    memory.page("More style", "Few words.", "**");
    assertThat(extract(task, 1)).isEqualTo(first);
    assertThat(extract(task, 2).ids()).containsExactlyInAnyOrder("K-1", "K-2");
  }

  private Extract extract(UUID task, int turn) {
    TeamId id = memory.id();
    return TestDatabase.database()
        .call(
            id.organisation(),
            tx -> {
              Index index = new Index(tx, id);
              return Extracts.of(
                  index,
                  new Extracts.Occasion(task, turn, "work"),
                  index.named(List.of("T-1")).getFirst(),
                  Audience.ofRun(DataClass.INTERNAL, "app", "T-1", false, true));
            });
  }
}
