package org.countersign.app.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.goal.Goals;
import org.countersign.app.imports.TeamExports;
import org.countersign.app.memory.Pages;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.quarantine.Threads;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.Services;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Search;
import org.countersign.core.records.Read;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.Read.What;
import org.countersign.core.records.ReadSearch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadRecordTest {
  @TempDir Path folder;

  private final ReadRecord reads = get(ReadRecord.class);
  private TestTeam team;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder).kept();
    team.worker = "mkdir docs; echo One. > docs/note.md";
    team.apply();
  }

  @Test
  void eachWayToReadOrExportLeavesALine() {
    String id = team.ready(TestTeam.BRIEF);
    team.approve(team.first, id);
    team.merged(id);
    Caller auditor = auditor();
    String name = team.name;
    Search all = Search.of(_ -> "");
    String run = team.task(id).runs().getFirst().id().toString();
    Map<What, Runnable> ways = new EnumMap<>(What.class);
    ways.put(What.TASK, () -> get(Tasks.class).get(auditor, name, id));
    ways.put(What.TASK_LIST, () -> get(Tasks.class).list(auditor, name, Set.of(), null, 5));
    ways.put(What.DIFF, () -> get(TaskCommits.class).diff(auditor, name, id));
    ways.put(What.LOG, () -> get(Tasks.class).logs(auditor, name, id, 0));
    ways.put(What.PROMPT, () -> get(Attempts.class).launch(auditor, name, id, run));
    ways.put(What.LEDGER, () -> get(LedgerBrowser.class).list(auditor, name, all, "", 5));
    ways.put(What.ENTRY, () -> get(LedgerBrowser.class).get(auditor, name, 1));
    ways.put(What.READ_RECORD, () -> reads.list(auditor, search(), "", 1));
    ways.put(
        What.BUNDLE,
        () ->
            get(TaskCommits.class)
                .bundle(auditor, name, id)
                .accept(OutputStream.nullOutputStream()));
    ways.put(What.EVIDENCE, () -> get(Tasks.class).evidence(auditor, name, id));
    ways.put(
        What.LEDGER_CSV,
        () -> get(LedgerBrowser.class).csv(auditor, name, all, Spreadsheet.Separator.COMMA));
    ways.put(What.LEDGER_EXPORT, () -> get(LedgerProofs.class).export(auditor, name));
    ways.put(
        What.PERSON_EXPORT,
        () -> get(PersonExports.class).of(auditor, team.first.person().toString()));
    ways.put(What.READ_RECORD_CSV, () -> reads.csv(auditor, search(), Spreadsheet.Separator.COMMA));
    ways.put(What.GOAL, () -> get(Goals.class).list(auditor, name, true, null, 5));
    ways.put(What.MEMORY, () -> get(Pages.class).list(auditor, name, true));
    ways.put(What.ENVELOPE, () -> get(Threads.class).list(auditor, name, ""));
    KeptFiles files = get(KeptFiles.class);
    ways.put(What.FILE_LIST, () -> files.list(auditor, name, null, null));
    ways.put(What.FILE, () -> files.preview(auditor, name, null, null, "docs/note.md"));
    ways.put(What.FILE_DOWNLOAD, () -> files.zip(auditor, name, null, null));
    ways.put(What.TEAM_EXPORT, () -> get(TeamExports.class).of(auditor, name, false));
    assertThat(ways).containsOnlyKeys(What.values());

    ways.forEach((what, way) -> {
      way.run();
      way.run();
      assertThat(found("person", auditor.person().toString(), "what", what.word()))
          .as(what.word())
          .hasSize(what.isExport() ? 2 : 1);
    });
    assertThat(
            found(
                "person",
                auditor.person().toString(),
                "what",
                "diff",
                "team",
                "CORE",
                "subject",
                "t-1"))
        .singleElement()
        .extracting(Read::detail)
        .isEqualTo(team.task(id).head().hex());
  }

  @Test
  void theSameReadGetsANewLineAfterAnHour() {
    list(team.first);
    team.asOwner(
        "update read_record set at = at - interval '61 minutes' where organisation_id = ?",
        team.first.organisation());
    list(team.first);
    assertThat(found("what", "task-list")).hasSize(2);
  }

  @Test
  void aRefusedReadLeavesNoLineAndOnlyOverseersSeeTheRecord() {
    Caller outsider = Services.newPerson(team.first.organisation(), false);
    refuses("team-unknown", () -> list(outsider));
    refuses(
        "not-merged",
        () -> get(Tasks.class).evidence(team.first, team.name, team.submit(TestTeam.BRIEF)));
    assertThat(found("what", "task-list")).isEmpty();
    assertThat(found("what", "exports")).isEmpty();

    Caller lead = team.join(TeamRole.LEAD);
    list(lead);
    refuses("role-missing", () -> reads.list(lead, search(), "", 5));
    refuses("role-missing", () -> reads.csv(lead, search(), Spreadsheet.Separator.COMMA));
    Caller foreign = Services.newPerson(TestDatabase.newOrganisation(), true);
    assertThat(reads.list(foreign, search("what", "task-list"), "", 5).reads()).isEmpty();
  }

  @Test
  void theServersRoleCanNeitherChangeNorDeleteALineWithinItsPeriod() {
    list(team.first);
    UUID organisation = team.first.organisation();
    assertThatThrownBy(() ->
            TestDatabase.database()
                .run(organisation, tx -> tx.update("update read_record set what = 'LOG'")))
        .hasMessageContaining("permission denied");
    TestDatabase.database().run(organisation, tx -> tx.update("delete from read_record"));
    assertThat(found("what", "task-list")).hasSize(1);
  }

  @Test
  void pagesAndTheCsvHoldEachLineOnce() throws IOException {
    team.asOwner("update person set name = '=1+1' where id = ?", team.first.person());
    team.asOwner(
        "insert into read_record (organisation_id, at, person_id, via, what, subject, detail) select ?, now() - n / 3 * interval '1 second', ?, 'SIGN_IN', 'LOG', 'T-' || n, '' from generate_series(1, 1100) n",
        team.first.organisation(),
        team.first.person());
    List<String> seen = new ArrayList<>();
    for (String after = ""; after != null; ) {
      ReadPage page = reads.list(team.first, search("what", "log"), after, 100);
      page.reads().forEach(read -> seen.add(read.subject()));
      after = page.next();
    }
    assertThat(seen).hasSize(1100).doesNotHaveDuplicates();

    ByteArrayOutputStream csv = new ByteArrayOutputStream();
    reads.csv(team.first, search("what", "log"), Spreadsheet.Separator.COMMA).writeTo(csv);
    assertThat(csv.toString(UTF_8).lines().skip(1))
        .hasSize(1100)
        .allMatch(line -> line.contains(",'=1+1,"));
    refuses("bad-request", () -> reads.list(team.first, search(), "9".repeat(30), 5));
    refuses("bad-search", () -> search("what", "logs"));
    refuses("bad-search", () -> search("from", "yesterday"));
  }

  private void list(Caller caller) {
    get(Tasks.class).list(caller, team.name, Set.of(), null, 5);
  }

  private Caller auditor() {
    Caller auditor = Services.newPerson(team.first.organisation(), false);
    get(Roles.class).set(team.first, auditor.person().toString(), Set.of(OrganisationRole.AUDITOR));
    return auditor;
  }

  private List<Read> found(String... parts) {
    return reads.list(team.first, search(parts), "", 50).reads();
  }

  private static ReadSearch search(String... parts) {
    List<String> all = List.of(parts);
    return ReadSearch.of(name -> all.contains(name) ? all.get(all.indexOf(name) + 1) : "");
  }
}
