package org.countersign.app.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.authority.Inbox;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.McpServer;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.memory.PageView;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProposalsTest {
  private final Proposals proposals = get(Proposals.class);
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
  void aWorkersProposalIsScannedAndCountsOnlyOnceAPersonConfirms() {
    team.worker =
        Remembering.reporting(
            "Done.",
            "Rounding\nAmounts are rounded to medlars.",
            Remembering.injection(),
            "Third.",
            "Fourth.");
    team.apply();
    Caller member = team.join(TeamRole.MEMBER);
    String task = team.ready("Data class: confidential\n" + TestTeam.BRIEF);

    assertThat(memory.waiting())
        .extracting(each -> each.content().title())
        .containsExactlyInAnyOrder("Rounding", "Third.");
    assertThat(team.task(task).flags().toString()).contains("was not kept");
    assertThat(memory.find("medlar")).isEmpty();
    String id =
        memory.waiting().stream()
            .filter(each -> each.content().title().equals("Rounding"))
            .findFirst()
            .orElseThrow()
            .id();
    assertThat(get(Inbox.class).of(team.first).items()).extracting(InboxItem::id).contains(id);
    assertThat(get(Inbox.class).of(member).items()).isEmpty();
    refuses("role-missing", () -> proposals.confirm(member, team.name, id, PageEdit.NONE));
    refuses(
        TextScans.REFUSED,
        () ->
            proposals.confirm(
                team.first, team.name, id, Remembering.edit(Remembering.injection(), 1)));
    HaltView halt = team.halt(Halt.Scope.BOT, "coder");
    refuses("halted", () -> proposals.confirm(team.first, team.name, id, PageEdit.NONE));
    team.retract(halt);

    PageView page = proposals.confirm(team.first, team.name, id, PageEdit.NONE);

    assertThat(page.content().dataClass()).isEqualTo(DataClass.CONFIDENTIAL);
    assertThat(memory.find("medlar")).containsExactly("page " + page.id());
    refuses("proposal-unknown", () -> proposals.confirm(team.first, team.name, id, PageEdit.NONE));
    proposals.decline(team.first, team.name, memory.waiting().getFirst().id());
    assertThat(memory.waiting()).isEmpty();
  }

  @Test
  void theLeadReadsWithinItsClassAndCanOnlyPropose() {
    memory.page("Open", "Quince jam.");
    String closed = memory.page("Closed", "Quince wine.", DataClass.CONFIDENTIAL);
    team.submit("Paths: docs/**\nObjective: Pick a quince.");
    assertThat(lead("search_memory", Map.of("words", "quince")))
        .contains("jam", "Pick", "\"total\":2")
        .doesNotContain("wine");
    assertThat(lead("read_page", Map.of("id", "K-1"))).contains("Quince jam.");
    assertThat(lead("read_page", Map.of("id", closed))).contains("has no page");
    team.repository.put("data_class", "secret");
    team.apply();
    assertThat(lead("search_memory", Map.of("words", "quince")))
        .contains("jam")
        .doesNotContain("Pick");

    assertThat(lead("propose_page", Map.of("title", "Note", "text", Remembering.injection())))
        .contains("The scanner found");
    for (int n = 0; n <= Proposals.MOST_WAITING; n++) {
      lead("propose_page", Map.of("title", "Note", "text", "Medlar " + Math.max(1, n)));
    }
    assertThat(lead("propose_page", Map.of("title", "Note", "text", "One more.")))
        .contains("wait already");
    assertThat(memory.waiting()).hasSize(Proposals.MOST_WAITING);
    assertThat(memory.find("medlar")).isEmpty();
  }

  private String lead(String tool, Map<String, String> arguments) {
    Asker asker =
        Asker.lead(
            team.first, team.name, new Asker.Bot("lead", DataClass.INTERNAL, UUID.randomUUID()));
    String call =
        Json.write(
            Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", tool, "arguments", arguments)));
    return Json.MAPPER
        .readTree(get(McpServer.class).answer(asker, call).orElseThrow())
        .at("/result/content/0/text")
        .asString();
  }
}
