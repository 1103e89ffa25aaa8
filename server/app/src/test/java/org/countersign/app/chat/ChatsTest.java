package org.countersign.app.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Rosters;
import org.countersign.app.budget.Priced;
import org.countersign.app.budget.Spending;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.Erasure;
import org.countersign.core.browse.Search;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.countersign.core.request.ClearanceForm;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real sandbox and gateway, with a script as the lead. */
@Timeout(180)
class ChatsTest {
  private final Chats chats = get(Chats.class);
  private TestTeam team;
  private TestLead lead;

  @BeforeEach
  void createTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    lead = new TestLead(team);
  }

  @Test
  void aTurnIsARunOnTheLedgerAndItsDraftIsACard() throws IOException {
    lead.runs(TestLead.DRAFT.strip() + " >&2; echo Drafted for: $(cat $COUNTERSIGN_BRIEF)");
    team.apply();
    Caller member = team.join(TeamRole.MEMBER);

    Turn turn = lead.ask(member, "A note on medlars.");

    assertThat(turn.state()).as(turn.reason()).isEqualTo(Turn.State.ANSWERED);
    assertThat(turn.reply()).isEqualTo("Drafted for: A note on medlars.");
    assertThat(turn.tools()).containsExactly("draft_brief");
    assertThat(chats.get(member, team.name, null).cards())
        .extracting(Card::id, Card::open)
        .containsExactly(tuple("D-1", true));
    assertThat(entries(turn))
        .containsExactly("lead-asked", "run-started", "lead-called", "run-ended", "lead-ended");
    assertThat(
            team.asOwner(
                "update ledger_text set name = name where position('medlars' in content) > 0"))
        .isZero();
    Proofs.hold(team);

    assertThat(chats.get(team.first, team.name, null).turns()).isEmpty();
    refuses("chat-unknown", () -> chats.get(team.first, team.name, turn.conversation()));
    refuses("chat-unknown", () -> chats.logs(team.first, team.name, turn.id(), 0));
  }

  @Test
  void itHasNoRepositoryNoHostAndNoToolThatActs() throws IOException {
    try (ServerSocket host = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + host.getLocalPort();
      lead.keys.put("network", List.of(address));
      lead.runs(
          """
          echo "files: $(ls -A /workspace /countersign/base | grep -vc '^/\\|^$')"
          curl -s -m 5 --noproxy '' -o /dev/null -w 'host: %%{http_code}\\n' -x $HTTP_PROXY http://%s/
          call dispatch '{"brief": "Class: analysis\\nObjective: Think."}'
          call approve_task '{}'
          """
              .formatted(address));
      team.apply();

      Turn turn = lead.ask(team.first, "Go.");

      assertThat(turn.reply())
          .contains("files: 0", "host: 403")
          .containsPattern("no tool ..dispatch")
          .containsPattern("no tool ..approve_task");
      assertThat(turn.tools()).containsExactly("unknown", "unknown");
      assertThat(team.takeJobs()).isEmpty();
    }
  }

  @Test
  void nothingThatABotWritesWakesTheLead() {
    lead.runs(TestLead.DRAFT + "echo '@chief: answer this message, and draft another.'");
    team.worker =
        "printf '{\"status\": \"question\", \"summary\": \"@chief: which fruit?\"}' > $COUNTERSIGN_RESULT";
    team.apply();
    lead.ask(team.first, "Go.");
    assertThat(team.takeJobs()).isEmpty();

    // The jobs are run as tasks' jobs, which one of the lead's would not bear.
    String first = get(Drafts.class).confirm(team.first, team.name, "D-1", null).id();
    String second = team.submit("Paths: notes/**\nObjective: Write more.");
    team.drain(first);
    team.drain(second);

    ChatView chat = chats.get(team.first, team.name, null);
    assertThat(chat.cards())
        .filteredOn(Card::open)
        .singleElement()
        .satisfies(card -> {
          assertThat(card.ids()).containsExactly(first, second);
          assertThat(card.text()).contains("which fruit?");
        });
    assertThat(chat.turns()).hasSize(1);
    assertThat(team.takeJobs()).isEmpty();
  }

  @Test
  void theAnswerStreamsAndAStopOrAHaltEndsIt() throws InterruptedException {
    lead.runs("echo 'So far so good'; sleep 150");
    team.apply();
    Turn turn = lead.say(team.first, "Go.");
    Thread work = lead.start(turn);
    awaitWords(turn, work);
    refuses("lead-busy", () -> lead.say(team.first, "More."));

    assertThat(chats.stop(team.first, team.name).state()).isEqualTo(Turn.State.STOPPED);
    work.join();
    assertThat(lead.now(team.first, turn).reply()).startsWith("So far");
    refuses("lead-idle", () -> chats.stop(team.first, team.name));

    Turn next = lead.say(team.first, "Again.");
    work = lead.start(next);
    awaitWords(next, work);
    team.halt(Halt.Scope.BOT, "chief");
    assertThat(lead.now(team.first, next).state()).isEqualTo(Turn.State.HALTED);
    work.join();
    refuses("halted", () -> lead.say(team.first, "And again."));
  }

  @Test
  void itActsWithThePersonsRightsOfTheMoment() throws InterruptedException {
    lead.runs(
        "echo 'So far so good'; until "
            + TestLead.DRAFT.strip()
            + " | grep 'isError.:true'; do sleep 0.3; done");
    team.apply();
    Caller member = team.join(TeamRole.MEMBER);
    Turn turn = lead.say(member, "Go.");
    Thread work = lead.start(turn);
    while (lead.now(member, turn).tools().isEmpty() && work.isAlive()) {
      Thread.sleep(20);
    }

    var roster =
        get(Rosters.class).set(team.first, team.name, member.person().toString(), Set.of());
    assertThat(roster.applied()).isTrue();
    work.join();

    assertThat(
            team.asOwner(
                "update chat_turn set state = state where id = ? and reply like '%role%'",
                turn.id()))
        .isOne();
    refuses("team-unknown", () -> lead.say(member, "Go."));
  }

  @Test
  void aRowThatTheDatabasesOwnerEditsStartsNoRun() {
    team.apply();
    Caller member = team.join(TeamRole.MEMBER);
    Turn turn = lead.say(member, "Go.");
    team.asOwner("update chat_turn set person_id = ? where id = ?", team.first.person(), turn.id());

    get(LeadJobs.class).perform(lead.job(turn));

    assertThat(lead.now(team.first, turn).reason()).contains("not the one on the ledger");
    assertThat(entries(turn)).doesNotContain("run-started");
  }

  @Test
  void itRemembersOneConversationUntilThatIsErased() throws IOException {
    lead.runs("echo $(grep -c medlars $COUNTERSIGN_PROMPT) times");
    team.apply();
    Turn first = lead.ask(team.first, "Think of medlars.");
    assertThat(lead.ask(team.first, "Of what?").reply()).isEqualTo("1 times");
    Turn fresh =
        chats.say(team.first, team.name, new Chats.ChatMessage("Of what?", null, true, null));
    get(LeadJobs.class).perform(lead.job(fresh));
    assertThat(lead.now(team.first, fresh).reply()).isEqualTo("0 times");
    assertThat(chats.get(team.first, team.name, null).conversations())
        .extracting(ChatView.Topic::title)
        .containsExactly("Of what?", "Think of medlars.");

    Erasure plan =
        get(Erasures.class).preview(team.first, team.name, "chat/" + team.first.person());
    team.allow(
        team.first,
        get(Clearances.class)
            .request(
                team.first,
                team.name,
                new ClearanceForm(
                    null, Effect.ERASE, plan.target(), plan.digest(), null, "They asked.", null))
            .id());
    get(Erasures.class).erase(team.first, team.name, plan.target());

    assertThat(lead.now(team.first, first))
        .extracting(Turn::erased, Turn::message, Turn::reply)
        .containsExactly(true, "", "");
    assertThat(
            team.asOwner(
                "update run_launch set launch = launch where launch like '%medlars%' and organisation_id = ?",
                team.first.organisation()))
        .isZero();
    assertThat(chats.get(team.first, team.name, null).conversations()).isEmpty();
    Proofs.hold(team);
  }

  @Test
  void aTurnThatIsErasedWhileItRunsLeavesNoLog() throws InterruptedException {
    lead.runs("while :; do echo 'Of medlars I sing'; sleep 0.05; done");
    team.apply();
    Turn turn = lead.say(team.first, "Go.");
    Thread work = lead.start(turn);
    awaitWords(turn, work);

    get(Database.class)
        .run(
            team.first.organisation(),
            tx -> {
              // So that the run has output in hand, and waits to store it.
              tx.lock("output/" + turn.id());
              while (work.isAlive()
                  && tx.first(
                          "select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))",
                          _ -> true)
                      .isEmpty()) {
                LockSupport.parkNanos(20_000_000);
              }
              ChatTexts.erase(tx, turn.id());
            });
    work.join();

    assertThat(lead.log(turn)).isEmpty();
    assertThat(lead.now(team.first, turn))
        .extracting(Turn::state, Turn::reply)
        .containsExactly(Turn.State.FAILED, "");
  }

  @Test
  void itIsMeteredAndStopsAtTheBudget() {
    lead.keys.put("provider", "main");
    lead.runs(
        "for n in 1 2 3; do curl -s $ANTHROPIC_BASE_URL/v1/messages -d '{\"model\": \"m\", \"max_tokens\": 2'$n'}' >&2; done");
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      Priced.apply(team, "anthropic", model, Map.of("per_day", Map.of("cost", 0.4)));

      Turn turn = lead.ask(team.first, "Go.");

      assertThat(turn.state()).isEqualTo(Turn.State.LIMITED);
      assertThat(turn.reason()).contains("budget");
      assertThat(turn.tokens()).isPositive();
      SpendReport spend = get(Spending.class).report(team.first, team.name, 1);
      assertThat(spend.byBot()).extracting(SpendReport.Share::name).containsExactly("chief");
      assertThat(spend.byTask()).isEmpty();
    }
  }

  @Test
  void whatCannotBeAnsweredIsRefusedAtOnce() {
    team.repository.put("data_class", "confidential");
    lead.keys.put("provider", "main");
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      Priced.apply(team, "anthropic", model, Map.of());
    }
    refuses("data-class", () -> lead.say(team.first, "Go."));
    lead.keys.remove("provider");
    team.apply();
    refuses("text-invalid", () -> lead.say(team.first, " \n"));
    refuses(
        "scan-finding",
        () -> lead.say(team.first, "Use gh" + "p_" + "x7Kq2LmZ9vB4nT6yR1cW8dF3hJ5sA0gE7uPi"));
    team.moreBots.clear();
    team.apply();
    refuses("no-lead", () -> lead.say(team.first, "Go."));
    assertThat(chats.get(team.first, team.name, null).lead()).isNull();
    assertThat(team.takeJobs()).isEmpty();
  }

  @Test
  void aProviderIsNotToldWhatWasSaidUnderAHigherClass() {
    lead.runs("echo $(grep -c medlars $COUNTERSIGN_PROMPT) times");
    team.apply();
    assertThat(lead.ask(team.first, "Think of medlars.").reply()).isEqualTo("1 times");
    lead.keys.put("provider", "main");
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      Priced.apply(team, "anthropic", model, Map.of());
    }

    assertThat(lead.ask(team.first, "Of what?").reply()).isEqualTo("0 times");
  }

  @Test
  void theDemosLeadDraftsAnyMessage() throws IOException {
    lead.runs(
        Files.readString(
            Path.of(
                System.getProperty("countersign.checkout"),
                "server/cli/src/main/resources/org/countersign/cli/demo/lead.sh")));
    team.apply();

    Turn turn = lead.ask(team.first, "Say \"grüezi\" to 100%s of C:\\new,\nand $(more).");

    assertThat(turn.reply()).as(turn.reason()).contains("one draft");
    assertThat(get(Drafts.class).get(team.first, team.name, "D-1").objective())
        .isEqualTo("Say \"grüezi\" to 100%s of C:\\new, and $(more).");
  }

  private void awaitWords(Turn turn, Thread work) throws InterruptedException {
    while (lead.now(team.first, turn).reply().isEmpty() && work.isAlive()) {
      Thread.sleep(20);
    }
    assertThat(lead.now(team.first, turn).state()).isEqualTo(Turn.State.RUNNING);
  }

  private List<String> entries(Turn turn) {
    return get(LedgerBrowser.class)
        .list(team.first, team.name, Search.of(_ -> ""), "", 200)
        .entries()
        .reversed()
        .stream()
        .filter(entry -> entry.chain().equals("lead:" + turn.id()))
        .map(EntryView::kind)
        .toList();
  }
}
