package org.countersign.app.chat;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.gateway.LeadCalls;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.LeadTool;
import org.countersign.app.lead.LeadTools;
import org.countersign.app.lead.McpServer;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.harness.LeadTranscript;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.task.ScreenedText;
import org.countersign.gateway.ToolServer;
import tools.jackson.databind.JsonNode;

/**
 * Stays beside the lead's run: carries out its calls as the person, and saves its answer so far.
 */
final class Attendant implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Attendant.class.getName());
  private static final Duration POLL = Duration.ofMillis(40);
  private static final int POLLS_A_SAVE = 5;

  /** What every attendant needs. */
  @Service
  static final class Attendants {
    private final Database database;
    private final Decisions decisions;
    private final WrappingKeys keys;
    private final McpServer tools;
    private final LeadTools known;

    @Inject
    Attendants(
        Database database,
        Decisions decisions,
        WrappingKeys keys,
        McpServer tools,
        LeadTools known) {
      this.known = known;
      this.database = database;
      this.decisions = decisions;
      this.keys = keys;
      this.tools = tools;
    }

    Attendant start(
        Lease lease, TurnRow turn, Asker asker, SecretMask mask, LeadTranscript transcript) {
      Attendant attendant = new Attendant(this, lease, turn, asker, mask, transcript);
      attendant.thread.start();
      return attendant;
    }
  }

  private final Attendants parts;
  private final Lease lease;
  private final TurnRow turn;
  private final Asker asker;
  private final SecretMask mask;
  private final LeadTranscript transcript;
  private final LeadCalls calls;
  private final Thread thread =
      Thread.ofPlatform().daemon().name("lead-attendant").unstarted(this::attend);

  /** So that a row which is put back in the table is not carried out again. */
  private final Set<UUID> taken = new HashSet<>();

  private String saved = "";
  private volatile boolean closed;

  private Attendant(
      Attendants parts,
      Lease lease,
      TurnRow turn,
      Asker asker,
      SecretMask mask,
      LeadTranscript transcript) {
    this.parts = parts;
    this.lease = lease;
    this.turn = turn;
    this.asker = asker;
    this.mask = mask;
    this.transcript = transcript;
    calls = new LeadCalls(parts.database, parts.keys, lease.team().organisation(), turn.id());
  }

  private void attend() {
    for (int polls = 1; !closed; polls++) {
      try {
        calls.open().stream()
            .filter(call -> taken.add(call.id()))
            .forEach(call -> calls.answer(call, carryOut(call)));
        if (polls % POLLS_A_SAVE == 0) {
          save(wholeWords(transcript.answer()));
        }
      } catch (RuntimeException e) {
        LOG.log(Level.FINE, "The lead is not attended just now.", e);
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private JsonNode carryOut(LeadCalls.Call call) {
    String tool = call.tool();
    try {
      if (tool == null) {
        return ask("tools/list", Map.of());
      }
      parts.database.run(lease.team().organisation(), tx -> record(tx, tool));
      return ask("tools/call", Map.of("name", tool, "arguments", call.arguments()));
    } catch (Refusal refusal) {
      return ToolServer.text(refusal.getMessage(), true);
    } catch (JobAbandoned | StoreException e) {
      return ToolServer.text("The run has been stopped.", true);
    }
  }

  private JsonNode ask(String method, Map<String, ?> parameters) {
    String request =
        Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", parameters));
    JsonNode answer = Json.MAPPER.readTree(parts.tools.answer(asker, request).orElseThrow());
    return answer.has("result")
        ? answer.path("result")
        : ToolServer.text(answer.at("/error/message").stringValue(""), true);
  }

  /** Before the call, and only while the person may still ask for work. */
  private void record(Tx tx, String tool) {
    LockedTeam team = parts.decisions.lock(tx, lease.team());
    lease.require(tx);
    if (People.find(tx, turn.caller().person()).disabled()) {
      throw new JobAbandoned("The person is disabled.");
    }
    team.require(turn.caller().actor(), new Act.Submit(turn.subject()));
    // A name that no tool has is the bot's own text, which a ledger must not hold for ever.
    String name =
        parts.known.offeredTo(asker).stream()
            .map(LeadTool::name)
            .filter(tool::equals)
            .findAny()
            .orElse("unknown");
    team.ledger().append(turn.chain(), "lead-called", Authority.SERVER, Map.of("tool", name));
    tx.update("update chat_turn set tools = tools || ' ' || ? where id = ?", name, turn.id());
  }

  /** No mask knows half a secret. */
  private static String wholeWords(String text) {
    return text.substring(0, Math.max(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'))));
  }

  private void save(String answer) {
    if (!answer.equals(saved)) {
      String shown = ScreenedText.of(mask.in(answer)).text();
      var _ =
          parts.database.insist(
              lease.team().organisation(),
              tx ->
                  lease.pin(tx)
                      && tx.update("update chat_turn set reply = ? where id = ?", shown, turn.id())
                          == 1);
      saved = answer;
    }
  }

  /** When it returns, no call is being carried out, and the whole answer is saved. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobAbandoned("The server is stopping.");
    }
    save(transcript.answer());
  }
}
