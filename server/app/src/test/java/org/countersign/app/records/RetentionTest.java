package org.countersign.app.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.Proofs;
import org.countersign.app.chat.TestLead;
import org.countersign.app.file.FileParts;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.quarantine.Exchange;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.Services;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Halt;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.Search;
import org.countersign.core.chat.Turn;
import org.countersign.core.envelope.Body;
import org.countersign.core.file.FilePart;
import org.countersign.core.lead.DraftView;
import org.countersign.core.records.Retention.Kind;
import org.countersign.core.records.Retention.Wish;
import org.countersign.core.request.HaltView;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  @TempDir Path folder;

  private final Retentions retentions = get(Retentions.class);
  private TestTeam team;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    // More than one chunk, so that a removal leaves gaps between the positions.
    team.worker = "yes Zwiebel | head -n 10000; echo $$ >> docs/note.md";
    team.apply();
  }

  @Test
  void whatIsOlderGoesWhatIsYoungerStaysAndEveryProofHolds() throws IOException {
    String old = team.ready(TestTeam.BRIEF);
    team.approve(team.first, old);
    team.merged(old);
    asOwner(
        "update run set hosts = '[{\"host\":\"a.test:443\",\"allowed\":true,\"reason\":\"\",\"requests\":1}]'");
    asOwner(
        "insert into conversation select organisation_id, id, 'coder', 'a.jsonl', 'x' from task");
    asOwner("insert into attachment select organisation_id, id, 0, 'x' from task");
    asOwner(
        """
        insert into envelope (organisation_id, id, team_id, incoming, peer, envelope_id, kind, seq, expires_at, header, signer, encrypted, line, state, created_at, changed_at)
        select organisation_id, id, id, false, 'birch', 'x', 'QUESTION', 1, '2020-01-01', '', '', false, 'x', 'SENT', '2020-01-01', '2020-01-01' from team
        """);
    age(40);
    String young = team.ready(TestTeam.BRIEF);
    String run = team.task(old).runs().getFirst().id().toString();
    List<Wish> all = Stream.of(Kind.values()).map(kind -> new Wish(kind, 30)).toList();

    refuses("retention-unconfirmed", () -> retentions.set(team.first, all, false));
    sweep();
    assertThat(team.log(old, RunView.Kind.WORKER)).contains("Zwiebel");
    assertThat(retentions.set(team.first, all, true).periods())
        .allMatch(period -> period.due() > 0);
    sweep();

    assertThat(retentions.get(team.first).periods()).allMatch(period -> period.due() == 0);
    assertThat(team.log(old, RunView.Kind.WORKER))
        .doesNotContain("Zwiebel")
        .contains("retention period");
    assertThat(team.log(young, RunView.Kind.WORKER)).contains("Zwiebel");
    refuses("launch-missing", () -> get(Attempts.class).launch(team.first, team.name, old, run));
    assertThat(team.task(old).runs())
        .allSatisfy(each -> {
          assertThat(each.hosts()).isEmpty();
          assertThat(each.notes()).anyMatch(note -> note.contains("retention period"));
        });
    LogPage page = get(Tasks.class).logs(team.first, team.name, old, 0);
    assertThat(get(Tasks.class).logs(team.first, team.name, old, page.next()).chunks()).isEmpty();
    sweep();
    assertThat(entries("retention-set")).hasSize(1);
    assertThat(entries("retention-applied")).hasSize(Kind.values().length);
    team.merged(old);
    Proofs.hold(team);
  }

  @Test
  void anEnvelopesContentStaysWhileItCanStillBeAppliedOrAnswered() {
    Exchange exchange = new Exchange(folder);
    team = exchange.birch.team();
    String held = exchange.arrive(new Body.Question("", "Which jar?", ""));
    String declined = exchange.arrive(new Body.Question("", "Which lid?", ""));
    String queued =
        Exchange.send(exchange.birch, "peer", "alder", "kind", "question", "text", "Which jam?");
    exchange.decline(declined, "We have none.");
    retentions.set(team.first, List.of(new Wish(Kind.ENVELOPES, 1)), true);

    asOwner("update envelope set changed_at = changed_at - interval '3 days'");
    sweep();
    assertThat(Stream.of(held, declined, queued).map(id -> exchange.read(id).erased()))
        .containsExactly(false, true, false);
    assertThat(exchange.read(declined).remark()).isNull();

    asOwner("update envelope set expires_at = changed_at");
    sweep();
    assertThat(Stream.of(held, queued).map(id -> exchange.read(id).erased()))
        .containsExactly(true, false);
    refuses("envelope-erased", () -> exchange.apply(held));
  }

  @Test
  void partsOfAFileThatNobodyUsedGoAfterADay() {
    for (String day : List.of("1 day 1 minute", "1 hour")) {
      get(FileParts.class).add(team.first, team.name, new FilePart(UUID.randomUUID(), 0, ""));
      asOwner("update file_part set created_at = created_at - interval '%s'".formatted(day));
    }
    sweep();
    assertThat(
            team.asOwner(
                "delete from file_part where organisation_id = ?", team.first.organisation()))
        .isOne();
  }

  @Test
  void anOpenDraftGoesWithTheConversations() {
    Drafts drafts = get(Drafts.class);
    drafts.make(Asker.person(team.first, team.name), TestTeam.BRIEF);
    asOwner("update draft set updated_at = updated_at - interval '40 days'");
    drafts.make(Asker.person(team.first, team.name), TestTeam.BRIEF);
    retentions.set(team.first, List.of(new Wish(Kind.CONVERSATIONS, 30)), true);
    sweep();

    assertThat(drafts.list(team.first, team.name, true))
        .extracting(DraftView::brief)
        .containsExactly(TestTeam.BRIEF, "");
  }

  @Test
  void aChatWithTheLeadGoesWithTheConversations() {
    TestLead lead = new TestLead(team);
    team.apply();
    Turn old = lead.ask(team.first, "Zwiebel");
    asOwner("update chat_turn set ended_at = ended_at - interval '3 days'");
    Turn young = lead.ask(team.first, "Lauch");

    retentions.set(team.first, List.of(new Wish(Kind.CONVERSATIONS, 1)), true);
    sweep();

    assertThat(lead.now(team.first, old).message() + lead.log(old)).isEmpty();
    assertThat(lead.now(team.first, young).message()).isEqualTo("Lauch");
  }

  @Test
  void anOpenHaltHoldsItsTeamsLogs() {
    String id = team.ready(TestTeam.BRIEF);
    age(3);
    HaltView halt = team.halt(Halt.Scope.TEAM, null);
    refuses(
        "retention-unconfirmed",
        () -> retentions.set(team.first, List.of(new Wish(Kind.LOGS, 1)), false));
    assertThat(retentions.set(team.first, List.of(new Wish(Kind.LOGS, 1)), true).held())
        .containsExactly(team.name);
    sweep();
    assertThat(team.log(id, RunView.Kind.WORKER)).contains("Zwiebel");

    team.retract(halt);
    sweep();
    assertThat(team.log(id, RunView.Kind.WORKER)).doesNotContain("Zwiebel");
  }

  @Test
  void onlyAnAdminSetsAPeriodAndOnlyOneInRange() {
    Caller auditor = Services.newPerson(team.first.organisation(), false);
    refuses("role-missing", () -> retentions.get(auditor));
    get(Roles.class).set(team.first, auditor.person().toString(), Set.of(OrganisationRole.AUDITOR));
    refuses("role-missing", () -> retentions.set(auditor, List.of(new Wish(Kind.LOGS, 5)), true));
    refuses("role-missing", () -> get(Sweeps.class).request(auditor));
    for (Wish wish :
        List.of(new Wish(Kind.LOGS, 0), new Wish(Kind.READS, 29), new Wish(Kind.LOGS, 36_501))) {
      refuses("bad-value", () -> retentions.set(team.first, List.of(wish), true));
    }
    for (String typed : List.of("", "1.000", "-1", "90d", "9".repeat(10))) {
      refuses("bad-value", () -> Wish.parse(Kind.LOGS, typed));
    }
    retentions.set(team.first, List.of(new Wish(Kind.LOGS, 5), new Wish(Kind.PROMPTS, 7)), false);
    retentions.set(team.first, List.of(Wish.parse(Kind.LOGS, " Forever ")), false);
    assertThat(retentions.get(auditor).of(Kind.LOGS).days()).isNull();
    assertThat(retentions.get(auditor).of(Kind.PROMPTS).days()).isEqualTo(7);
  }

  private void age(int days) {
    String by = " - interval '%d days'".formatted(days);
    asOwner("update run set ended_at = ended_at" + by);
    asOwner("update task set updated_at = updated_at" + by);
    asOwner("update read_record set at = at" + by);
  }

  private void asOwner(String sql) {
    team.asOwner(sql + " where organisation_id = ?", team.first.organisation());
  }

  private void sweep() {
    get(Sweeps.class).sweep(team.first.organisation());
  }

  private List<EntryView> entries(String kind) {
    return get(LedgerBrowser.class)
        .list(team.first, team.name, new Search(kind, "", "", "", "", ""), "", 50)
        .entries();
  }
}
