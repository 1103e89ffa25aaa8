package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.UUID;
import org.countersign.app.chat.Chats;
import org.countersign.app.chat.LeadJobs;
import org.countersign.app.chat.TestLead;
import org.countersign.app.jobs.Job;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.chat.Turn;
import org.countersign.gateway.ToolServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A lead in a pod, whose gateway and server meet only in the database. */
@Timeout(120)
class LeadLineTest {
  private static final ObjectNode DRAFT =
      Json.MAPPER.createObjectNode().put("brief", TestTeam.BRIEF);

  private static Services.Own server;
  private static ScriptedPods pods;

  private TestTeam team;
  private TestLead lead;
  private Turn turn;
  private Thread work;
  private ScriptedPods.Pod pod;
  private ToolServer tools;

  @BeforeAll
  static void start() {
    pods = new ScriptedPods(() -> get(StoredBerths.class));
    server = pods.serve();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void run(@TempDir Path folder) throws InterruptedException {
    team = new TestTeam(folder);
    lead = new TestLead(team);
    team.apply();
    turn = lead.say(team.first, "Go.");
    work = lead.start(turn);
    pod = pods.next();
    WrappingKeys keys = get(WrappingKeys.class);
    Ticket ticket =
        TestDatabase.database()
            .call(team.first.organisation(), tx -> Tickets.read(tx, keys, pod.run))
            .orElseThrow();
    tools =
        ticket
            .access(0, TestDatabase.database(), keys, tx -> Tickets.pin(tx, pod.run))
            .tools()
            .get(LeadLine.NAME);
  }

  @AfterEach
  void end() throws InterruptedException {
    pod.exit();
    work.join();
  }

  @Test
  void aCallIsCarriedOutOnceAndTheDatabasesOwnerCanMakeNone() {
    assertThat(tools.call("draft_brief", DRAFT).toString()).contains("D-1");

    team.asOwner(
        "insert into lead_call select organisation_id, owner_id, gen_random_uuid(), key_id, wrapped from lead_call where owner_id = ?",
        turn.id());
    team.asOwner("update lead_call set answer = null where owner_id = ?", turn.id());
    assertThat(tools.tools())
        .extracting(tool -> tool.path("name").asString())
        .contains("draft_brief")
        .doesNotContain("dispatch", "answer_question");

    assertThat(tools.call("draft_brief", DRAFT).toString()).contains("D-2");
    get(Chats.class).stop(team.first, team.name);
    TestTeam.refuses("turn-over", () -> tools.call("draft_brief", DRAFT));
  }

  @Test
  void aTurnThatAnotherServerFindsBegunIsNotRunAgain() {
    get(LeadJobs.class)
        .perform(
            new Job(
                new TeamId(team.first.organisation(), pod.spec.placement().team()), turn.id(), 0));

    assertThat(lead.now(team.first, turn).reason()).contains("The server stopped");
    assertThat(team.asOwner("update run set detail = detail where owner_id = ?", turn.id()))
        .isOne();
  }

  /** The test database has no third role, so for a moment the server's has the gateway's grants. */
  @Test
  void theGatewaysRoleCanAskAndHearButNotAnswer() throws Exception {
    end();
    String role = DatabaseSettings.of(TestDatabase.home()).user();
    String grants;
    try (InputStream script = getClass().getResourceAsStream("/db/gateway-role.sql")) {
      grants = new String(script.readAllBytes(), UTF_8).replace("${gateway_role}", role);
    }
    LeadCalls calls =
        new LeadCalls(
            TestDatabase.database(), get(WrappingKeys.class), team.first.organisation(), turn.id());
    LeadCalls.Call call = new LeadCalls.Call(UUID.randomUUID(), "draft_brief", DRAFT);
    team.asOwner("revoke all on lead_call from " + role);
    try {
      team.asOwner(grants.substring(grants.indexOf("-- It passes a lead's call")).split(";", 2)[0]);
      calls.ask(call, _ -> true);
      assertThat(calls.answerTo(call, _ -> true)).isEmpty();
      assertThatThrownBy(() ->
              TestDatabase.database()
                  .run(
                      team.first.organisation(),
                      tx -> tx.update("update lead_call set answer = 'x'")))
          .hasStackTraceContaining("permission denied");
    } finally {
      team.asOwner(
          "revoke all on lead_call from %1$s; grant select, insert, update, delete on lead_call to %1$s"
              .formatted(role));
    }
  }
}
