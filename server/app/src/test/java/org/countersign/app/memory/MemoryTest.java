package org.countersign.app.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.Item;
import org.countersign.core.task.RunView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest {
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
  void wordsAreFoundInOtherFormsInFourLanguages() {
    memory.page("Billing", "We are numbering the invoices in OrderList.");
    memory.page("Ablage", "Die Rechnungen der Häuser liegen in der Straße.");
    memory.page("Contrôle", "Les factures sont validées pour la sécurité.");
    memory.page("Archivio", "I pagamenti sono registrati.");
    Map.of(
            "K-1",
                List.of("invoice numbered", "the INVOICE", "orderlist", "order", "invoic*", "k-1"),
            "K-2", List.of("Rechnung Haus", "strasse", "rechn*"),
            "K-3", List.of("valider facture", "securite", "controle", "se\u0301curite\u0301s"),
            "K-4", List.of("pagamento registrare"))
        .forEach((id, searches) ->
            searches.forEach(
                words -> assertThat(memory.find(words)).as(words).containsExactly("page " + id)));
    assertThat(memory.find("invoice Rechnung")).isEmpty();
    assertThat(memory.find("'; drop table task; -- \0 %")).isEmpty();
    refuses("bad-search", () -> memory.find(" ?! "));
  }

  @Test
  void aTitleCountsMostAndAnotherTeamFindsNothing() {
    memory.page("Refunds", "Within a week.");
    memory.page("Shipping", "No refund of the fee.");
    String task =
        team.submit("Paths: docs/**\nObjective: Tidy up.\nAcceptance criteria:\n- A refund works.");
    assertThat(memory.find("refund")).containsExactly("page K-1", "page K-2", "task " + task);
    TestTeam other = new TestTeam(folder, "other", team.first);
    other.apply();
    assertThat(new Remembering(other).find("refund")).isEmpty();
  }

  @Test
  void searchHoldsAcrossBlocksAndRemovals() {
    TeamId id = memory.id();
    int items = 2 * Index.BLOCK + 50;
    TestDatabase.database()
        .run(
            id.organisation(),
            tx -> {
              Index index = new Index(tx, id);
              index.addMissing(
                  IntStream.range(0, items)
                      .mapToObj(n ->
                          new Item(
                              Item.Kind.TASK,
                              "T-" + n,
                              "",
                              (n % 3 == 0 ? "fizz " : "") + (n % 5 == 0 ? "buzz" : ""),
                              DataClass.INTERNAL,
                              "app",
                              List.of(),
                              null,
                              Instant.EPOCH))
                      .toList());
              index.remove(Item.Kind.TASK, "T-1035");
            });
    List<String> found =
        Stream.of(0, 100)
            .flatMap(skip ->
                get(Memory.class)
                    .search(team.first, team.name, "fizz buzz", "task", skip, 100)
                    .hits()
                    .stream())
            .map(Hit::id)
            .toList();
    assertThat(found.reversed())
        .isEqualTo(
            IntStream.range(0, items)
                .filter(n -> n % 15 == 0 && n != 1035)
                .mapToObj(n -> "T-" + n)
                .toList());
  }

  @Test
  void aFinishedTaskLeavesAReceiptAndAnEarlierReleasesTasksAreIndexed() {
    team.worker = Remembering.reporting("Rounded to whole cents.");
    team.apply();
    String page = memory.page("Notes", "Keep them short.", "docs/**");
    String task = team.ready(TestTeam.BRIEF);
    assertThat(memory.find("cent")).isEmpty();
    team.approve(team.first, task);
    team.merged(task);
    String naming = memory.page("History", "See " + task + ".");

    assertThat(memory.find("cent note.md")).containsExactly("receipt " + task);
    Hit.Links links = get(Memory.class).links(team.first, team.name, task);
    assertThat(links.paths()).containsExactly("docs/note.md");
    assertThat(links.linked()).extracting(Hit::id).containsExactly(naming);
    assertThat(links.samePaths()).extracting(Hit::id).containsExactly(page);
    assertThat(links.given()).extracting(Hit::id).containsExactly(page);

    Stream.of("memory_item", "memory_term", "task_files")
        .forEach(table ->
            team.asOwner(
                "delete from " + table + " where organisation_id = ?", team.first.organisation()));
    get(Backlog.class).index(memory.id());
    get(Backlog.class).index(memory.id());
    assertThat(memory.find("write note")).containsExactly("receipt " + task, "task " + task);
  }

  @Test
  void erasedTextsLeaveTheIndexAndThePromptsThatQuotedThem() {
    // The team file, which stays, must not hold the word.
    team.worker =
        Remembering.reporting("Asked X.", "X knows the notes.")
            + "; sed -i s/X/Quitten''baum/g $COUNTERSIGN_RESULT";
    team.apply();
    String page = memory.page("Zwetschgen", "Ask Zwetschgen first.", "**");
    get(Pages.class).save(team.first, team.name, page, Remembering.edit("Ask Holunder first.", 1));
    String first = memory.merge("Paths: docs/**\nObjective: Write of Mirabellen.");
    team.worker = Remembering.reporting("Done.");
    team.apply();
    String second = team.ready(TestTeam.BRIEF);
    assertThat(memory.prompt(second, RunView.Kind.WORKER))
        .contains("Quittenbaum", "Mirabellen", "Holunder");

    memory.erase("task/" + first);
    get(Backlog.class).index(memory.id());
    assertThat(memory.tablesWith("Quittenb")).isEmpty();
    assertThat(memory.tablesWith("Mirabell")).isEmpty();

    team.ready(TestTeam.BRIEF);
    assertThat(memory.tablesWith("Holund")).contains("run_launch", "memory_term", "memory_item");
    memory.erase("entry/" + memory.read(page).history().getFirst().entry());
    assertThat(memory.tablesWith("Holund")).isEmpty();
    assertThat(memory.read(page).content()).isNull();
    memory.erase("page/" + page);
    assertThat(memory.tablesWith("Zwetschg")).isEmpty();
  }
}
