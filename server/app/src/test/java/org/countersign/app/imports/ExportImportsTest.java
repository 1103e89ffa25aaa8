package org.countersign.app.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.Services.onSecond;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.file.KeptFiles;
import org.countersign.app.file.Uploads;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.app.pack.OrganisationPacks;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.Renderings;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.file.FilePart;
import org.countersign.core.file.NewFile;
import org.countersign.core.goal.Phase;
import org.countersign.core.imports.Archives;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.Tool;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.render.RenderScope;
import org.countersign.core.request.HaltView;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.team.RoleTool;
import org.countersign.core.team.TeamDocument;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes a team to a second installation, which has a database of its own. */
@Timeout(240)
class ExportImportsTest {
  private static final String PEER_KEY =
      SshSignature.publicKeyLine(SigningKey.generate("birch").verifierKey());

  @TempDir private Path folder;
  private TestTeam team;
  private Caller there;

  @BeforeEach
  void makeTeam(@TempDir Path elsewhere) {
    team = new TestTeam(folder).kept();
    team.teamKeys.put("pack", TeamDocument.fromYaml("roles: {worker: {text: Be brief.}}", "pack"));
    team.apply();
    upload(team.first, "docs/request.txt", "Count the medlars.");
    there = onSecond(() -> new TestTeam(elsewhere).first);
  }

  @Test
  void allThatIsExportedArrivesAndNothingOfItIsLive() {
    get(OrganisationPacks.class)
        .set(
            team.first,
            new OrganisationPack.Order(
                "{rules: [Name nobody.], roles: {worker: {text: Use metres., tools: [write]}}}",
                null,
                false));
    String task = team.ready(TestTeam.BRIEF);
    team.approve(team.first, task);
    team.drain(task);
    fillFromWouf();
    get(GoalSteering.class).propose(team.first, team.name, "Page the quinces.", null, false, null);
    get(SecretChanges.class).set(team.first, team.name, "KEY", "plum-7741-river");
    String colleague = "second approver";
    get(Database.class).run(team.first.organisation(), tx -> People.addActive(tx, colleague));
    get(Rosters.class).set(team.first, team.name, colleague, Set.of(TeamRole.APPROVER));
    team.halt(Halt.Scope.TEAM, "");
    JsonNode export = export(team.first, true);
    assertThat(export.toString()).doesNotContain("plum-7741");
    assertThat(export(team.first, false).toString())
        .doesNotContain("quinces", "birch", colleague, "content");

    onSecond(() -> {
      ImportReport dry = take(export, true);
      refuses("team-unknown", () -> get(Teams.class).get(there, team.name));
      ImportReport report = take(export, false);
      assertThat(report.imported()).isEqualTo(dry.imported());
      assertThat(report.skipped())
          .anyMatch(
              each -> each.key().contains(colleague) && each.reason().contains("Invite them"));
      assertThat(report.skipped())
          .filteredOn(each -> !each.key().startsWith("roster."))
          .hasSameSizeAs(export.path("left_behind"));
      assertThat(take(export, false).id()).isNull();

      JsonNode copy = export(there, true);
      for (String member : List.of("pages", "drafts", "schedules", "goals", "files")) {
        assertThat(copy.path(member)).isNotEmpty();
        assertThat(copy.path(member).toString()).isEqualTo(export.path(member).toString());
      }
      assertThat(copy.path("halts")).hasSize(1);
      assertThat(copy.at("/ledgers/0")).isEqualTo(export.at("/ledgers/0"));
      assertThat(copy.path("history").toString()).contains("Write a note.", "Keep the old route");
      assertThat(get(KeptFiles.class).list(there, team.name, null, null).toString())
          .contains("docs/request.txt", "docs/note.md");
      assertThat(Json.write(get(Renderings.class).of(there, team.name, RenderScope.DEFAULT)))
          .contains("Name nobody.", "Use metres.", "Be brief.");
      assertThat(get(TeamPacks.class).history(there, team.name).tools().get("worker"))
          .containsExactly(RoleTool.WRITE);

      assertThat(copy.path("peers")).isEmpty();
      assertThat(get(Pairings.class).list(there, team.name).waiting()).hasSize(1);
      assertThat(get(Schedules.class).list(there, team.name))
          .extracting(ScheduleView::state)
          .containsOnly(ScheduleView.State.PROPOSED);
      assertThat(get(Goals.class).get(there, team.name, "G-1").phase()).isEqualTo(Phase.INIT);
      get(Database.class).run(there.organisation(), tx -> People.addActive(tx, colleague));
      assertThat(take(export, false).imported())
          .singleElement()
          .satisfies(each -> assertThat(each.as()).containsExactly("roles"));
      assertThat(get(Rosters.class).get(there, team.name).members()).hasSize(1);
      assertThat(get(Requests.class).list(there, team.name, Terms.Kind.ROSTER, true, 10).requests())
          .hasSize(1);
      return true;
    });
  }

  @Test
  void aLargeOneComesInPartsAndTwiceChangesNothing() {
    ObjectNode export = export(team.first, true);
    for (int at = 0; at < 1001; at++) {
      export.withArray("history").addObject().put("id", "T-" + at).put("text", "merged");
    }
    export.withArray("halts").addObject().put("id", "H-1").put("text", "No backup.");
    export.withArray("pages").addObject().put("title", "Rounding").put("text", "Half to even.");
    byte[] bytes = export.toPrettyString().replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16);

    onSecond(() -> {
      assertThat(inParts(bytes, true).imported()).anyMatch(each -> each.key().equals("+901"));
      assertThat(inParts(bytes, false).id()).isEqualTo("I-1");
      JsonNode copy = export(there, true);
      assertThat(
              Stream.of("history", "pages", "halts", "files").map(list -> copy.path(list).size()))
          .containsExactly(1001, 1, 1, 1);
      assertThat(inParts(bytes, false).id()).isNull();
      return true;
    });
  }

  @Test
  void aLargeOneThatALaterPartCannotJoinLeavesNothing() {
    ObjectNode export = large();
    export.put(
        "team_file", "{name: a, rules: [Count twice.], repositories: [{name: app, kept: true}]}");
    team.halt(Halt.Scope.ORGANISATION, "");
    String before = export(team.first, false).toString();

    for (String name : List.of(team.name, "copy")) {
      refuses("halted", () -> get(ExportImports.class).run(team.first, name, order(export, false)));
    }

    assertThat(export(team.first, false).toString()).isEqualTo(before);
    assertThat(get(TeamImports.class).list(team.first, team.name).imports()).isEmpty();
    refuses("team-unknown", () -> get(Teams.class).get(team.first, "copy"));
  }

  @Test
  void aLargeOneThatIsCutShortSaysSoAndGoesOnLater() {
    ObjectNode export = large();
    export.withArray("drafts").add("Paths: docs/\nObjective: Write more.");
    FutureTask<ImportReport> running =
        new FutureTask<>(
            () -> get(ExportImports.class).run(team.first, team.name, order(export, false)));

    // The second part waits for this rival row, so the halt comes between two parts.
    HaltView halt =
        get(Database.class)
            .call(
                team.first.organisation(),
                tx -> {
                  tx.update(
                      "insert into earlier_ledger (team_id, digest, position, chunk) values (?, ?, 0, ?)",
                      Access.team(tx, team.first, team.name).team(),
                      Sha256.hex(export.at("/ledgers/0/content").binaryValue()),
                      export.at("/ledgers/0/content").binaryValue());
                  Thread.ofVirtual().start(running);
                  ForgeContract.until(() ->
                      !get(TeamImports.class).list(team.first, team.name).imports().isEmpty());
                  return team.halt(Halt.Scope.TEAM, "");
                });

    assertThatThrownBy(running::get).hasMessageContaining("stopped half-way");
    team.retract(halt);
    assertThat(get(ExportImports.class).run(team.first, team.name, order(export, false)).imported())
        .anyMatch(each -> each.as().contains("page"))
        .noneMatch(each -> each.as().contains("draft"));
  }

  @Test
  void aDamagedOneLeavesNothing() {
    ObjectNode export = export(team.first, true);
    byte[] whole = export.toString().getBytes(UTF_8);
    ObjectNode edited = export.deepCopy();
    String ledger = new String(edited.at("/ledgers/0/content").binaryValue(), UTF_8);
    edited
        .withObject("/ledgers/0")
        .put("content", ledger.replace("\"count\":1", "\"count\":2").getBytes(UTF_8));
    ObjectNode lacking = export.deepCopy();
    lacking.withObject("/files/0").put("commit", "1".repeat(40));
    ObjectNode exploding = export.deepCopy();
    byte[] pack = export.at("/files/0/content").binaryValue();
    ByteBuffer.wrap(pack).putInt(8, Integer.MAX_VALUE);
    exploding.withObject("/files/0").put("content", pack);

    onSecond(() -> {
      refuses("import-damaged", () -> inParts(Arrays.copyOf(whole, whole.length - 1), false));
      refuses("import-damaged", () -> take(edited, false));
      refuses("import-damaged", () -> take(lacking, false));
      refuses("import-damaged", () -> take(exploding, false));
      refuses("team-unknown", () -> get(Teams.class).get(there, team.name));
      there = Services.newPerson(there.organisation(), false);
      refuses("role-missing", () -> take(export, false));
      refuses(
          "role-missing",
          () -> get(ExportParts.class).add(there, new FilePart(UUID.randomUUID(), 0, "")));
      return true;
    });
  }

  @Test
  void filesPassNoSecondPairOfEyes() {
    ObjectNode export = export(team.first, true);
    TestTeam other = new TestTeam(folder, "other", team.first).kept();
    other.apply();
    other.join(TeamRole.APPROVER);

    ImportReport report = get(ExportImports.class).run(team.first, "other", order(export, false));

    assertThat(report.skipped()).anyMatch(each -> each.reason().contains("team of one"));
    assertThat(get(KeptFiles.class).list(team.first, "other", null, null).toString())
        .doesNotContain("request.txt");
  }

  @Test
  void theFirstReleasesFileStillImports() {
    JsonNode export =
        Json.MAPPER.readTree(
            """
            {"format": "countersign-team/1", "team_file": "{name: a, repositories: [{name: app, kept: true}]}",
             "pages": [{"title": "Rounding", "text": "Half to even.", "data_class": "internal", "paths": [], "base": null, "false_alarm": null}],
             "drafts": ["Paths: docs/\\nObjective: Write a note."],
             "schedules": [{"when": "@yearly", "zone": "UTC", "text": "Renew it.", "brief": false}],
             "halts": [{"id": "H-1", "text": "No backup."}], "history": [{"id": "T-1", "text": "merged"}]}
            """);

    ImportReport report = onSecond(() -> take(export, false));

    assertThat(report.skipped()).isEmpty();
    assertThat(report.imported()).hasSize(6);
  }

  /** Has more than one part, and is cheap to import since its history repeats itself. */
  private ObjectNode large() {
    ObjectNode export = export(team.first, true);
    export.withArray("pages").addObject().put("title", "Rounding").put("text", "Half to even.");
    for (int at = 0; at < 1000; at++) {
      export.withArray("history").addObject().put("id", "T-1").put("text", "merged");
    }
    return export;
  }

  private void fillFromWouf() {
    Sources sources = new Sources();
    Map.of(
            "team/config.ini", "[federation]\nname = alder\npeers = birch\n",
            "team/federation/allowed_signers", "birch " + PEER_KEY,
            "team/env/lead/T-9.md", "Task: T-9\nPaths: docs/\nObjective: Write more.\n",
            "team/knowledge/rounding.md", "# Rounding\nHalf to even.\n",
            "team/decisions.md", "D-1 2026-01-02 - — Keep the old route\n  Why: It is in use.\n",
            "team/schedule.md", "| When | What |\n|---|---|\n| 2099-01-01T09:00Z | Renew it. |\n")
        .forEach((path, text) -> sources.add(path, text.getBytes(UTF_8)));
    get(TeamImports.class)
        .run(
            team.first,
            team.name,
            ImportOrder.of(
                Tool.WOUF, "old.zip", Archives.pack(sources), ImportOptions.NONE, false));
    team.allow(
        team.first, get(Pairings.class).list(team.first, team.name).waiting().getFirst().request());
  }

  private void upload(Caller by, String name, String text) {
    get(Uploads.class)
        .upload(
            by,
            team.name,
            null,
            List.of(
                new NewFile(name, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)), null)),
            false,
            null);
  }

  private ObjectNode export(Caller by, boolean withData) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      get(TeamExports.class).of(by, team.name, withData).writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Json.MAPPER.readTree(out.toByteArray()).asObject();
  }

  private ImportReport take(JsonNode export, boolean dryRun) {
    return get(ExportImports.class).run(there, team.name, order(export, dryRun));
  }

  private static ImportOrder order(JsonNode export, boolean dryRun) {
    return ImportOrder.of(
        Tool.COUNTERSIGN,
        "team.json",
        export.toString().getBytes(UTF_8),
        ImportOptions.NONE,
        dryRun);
  }

  private ImportReport inParts(byte[] bytes, boolean dryRun) {
    UUID upload = UUID.randomUUID();
    int size = 50_001;
    for (int from = 0; from < bytes.length; from += size) {
      byte[] part = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + size));
      get(ExportParts.class)
          .add(there, new FilePart(upload, from / size, Base64.getEncoder().encodeToString(part)));
    }
    return get(ExportImports.class)
        .run(there, team.name, ImportOrder.ofParts("team.json", upload, dryRun));
  }
}
