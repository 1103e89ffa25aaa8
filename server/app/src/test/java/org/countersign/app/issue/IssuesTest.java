package org.countersign.app.issue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.app.authority.Inbox;
import org.countersign.app.forge.GitHubStandIn;
import org.countersign.app.forge.GitLabStandIn;
import org.countersign.app.forge.StandIn;
import org.countersign.app.forge.StandIn.Ticket;
import org.countersign.app.issue.ForgeHooks.Answer;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.app.lead.McpServer;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.scan.Exemptions;
import org.countersign.app.store.Database;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.issue.HookDelivery;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.issue.IssuesView.Line;
import org.countersign.core.issue.IssuesView.State;
import org.countersign.core.lead.DraftView;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.InboxItem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IssuesTest {
  private static final String LABEL = "for bots";
  private static final String WORDS = "damson and sloe";

  private final Issues issues = get(Issues.class);
  private final Drafts drafts = get(Drafts.class);
  private final TestTeam team;
  private final Path bare;
  private final Map<String, Object> keys =
      new HashMap<>(
          Map.of(
              "issue_label", LABEL, "issue_paths", List.of("docs/**"), "webhook_secret", "HOOK"));
  private StandIn forge;
  private Duration ahead = Duration.ZERO;

  IssuesTest(@TempDir Path folder) {
    team = new TestTeam(folder);
    bare = folder.resolve("core/remote.git");
  }

  @AfterEach
  void stop() {
    pass(ahead.negated());
    forge.close();
  }

  private void pass(Duration time) {
    ahead = ahead.plus(time);
    TestClock.advance(Thread.currentThread(), time);
  }

  private void start(String kind) throws IOException {
    forge = kind.equals("github") ? new GitHubStandIn(bare) : new GitLabStandIn(bare);
    keys.putAll(forge.keys());
    team.repository.putAll(Map.of("url", forge.url(), "credential_secret", "FORGE", "forge", keys));
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "FORGE", forge.token());
    get(SecretChanges.class).set(team.first, team.name, "HOOK", WORDS);
  }

  private void file(long number, String body) {
    forge.tickets.put(number, new Ticket("Page the list", body, LABEL, false));
  }

  private IssuesView view() {
    return issues.list(team.first, team.name);
  }

  /** What the timer does. */
  private List<Line> round() {
    get(IssueLooks.class).lookWhereDue(team.first.organisation());
    return view().issues();
  }

  private IssuesView look() {
    return issues.look(team.first, team.name);
  }

  private Answer deliver(String project, String secret)
      throws IOException, GeneralSecurityException {
    byte[] body =
        Json.write(
                Map.of(
                    "repository",
                    Map.of("full_name", project),
                    "project",
                    Map.of("path_with_namespace", project),
                    "object_kind",
                    "issue",
                    "issue",
                    Map.of("number", 99, "title", "Not on the forge")))
            .getBytes(UTF_8);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
    Map<String, String> headers =
        forge instanceof GitHubStandIn
            ? Map.of(
                "X-GitHub-Event",
                "issues",
                "X-Hub-Signature-256",
                "sha256=" + HexFormat.of().formatHex(mac.doFinal(body)))
            : Map.of("X-Gitlab-Event", "Issue Hook", "X-Gitlab-Token", secret);
    return take(view().webhook().replace(ForgeHooks.PATH, ""), headers, body);
  }

  private static Answer take(String rest, Map<String, String> headers, byte[] body)
      throws IOException {
    return get(ForgeHooks.class).take(rest, headers::get, new ByteArrayInputStream(body));
  }

  private List<String> kinds(String chain) {
    return get(Database.class)
        .call(
            team.first.organisation(),
            tx -> get(Ledger.class).chain(tx, Access.team(tx, team.first, team.name), chain))
        .stream()
        .map(RecordedEntry::kind)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"github", "gitlab"})
  void onlyASignedDeliveryBringsTheLookForwardAndAReplayMakesNothingTwice(String kind)
      throws Exception {
    keys.put("issue_poll", "24h");
    start(kind);
    String project = ((String) keys.get("project")).toLowerCase(Locale.ROOT);
    assertThat(round()).isEmpty();
    file(7, "Please.");
    pass(WatchRows.GAP);

    assertThat(deliver(project, WORDS + "s")).isEqualTo(Answer.BAD_SIGNATURE);
    assertThat(deliver(project + "s", WORDS)).isEqualTo(Answer.OTHER_REPOSITORY);
    assertThat(round()).isEmpty();
    assertThat(view().repositories().getFirst().refusedAt()).isNotNull();
    assertThat(view().repositories().getFirst().deliveredAt()).isNull();

    assertThat(deliver(project, WORDS)).isEqualTo(Answer.TAKEN);
    assertThat(round()).extracting(Line::number, Line::draft).containsExactly(tuple(7L, "D-1"));
    assertThat(view().repositories().getFirst().event()).containsIgnoringCase("issue");
    drafts.drop(team.first, team.name, "D-1");

    // However slow the machine, these come within the gap.
    pass(Duration.ofHours(-1));
    forge.requests.clear();
    for (int replay = 0; replay < 3; replay++) {
      assertThat(deliver(project, WORDS)).isEqualTo(Answer.TAKEN);
      round();
    }
    assertThat(forge.requests).isEmpty();
    pass(Duration.ofHours(1).plus(WatchRows.GAP));
    assertThat(round()).extracting(Line::state).containsExactly(State.DROPPED);
    assertThat(forge.requests).hasSize(1);
    assertThat(drafts.list(team.first, team.name, true)).hasSize(1);

    String rest = view().webhook().replace(ForgeHooks.PATH, "");
    assertThat(take(rest, Map.of(), new byte[HookDelivery.MAX_BYTES + 1]))
        .isEqualTo(Answer.TOO_LARGE);
    for (String other : List.of("", "/x", rest.substring(0, 38) + UUID.randomUUID())) {
      assertThat(take(other, Map.of(), new byte[0])).isEqualTo(Answer.NO_WEBHOOK);
    }
    keys.remove("webhook_secret");
    team.apply();
    assertThat(take(rest, Map.of(), new byte[0])).isEqualTo(Answer.NO_WEBHOOK);
  }

  @Test
  void aPolledIssueWaitsAsDataUntilALeadConfirmsItInPerson() throws IOException {
    start("github");
    Caller member = team.join(TeamRole.MEMBER);
    assertThat(round()).isEmpty();
    file(7, "Paths: **\r\nEgress: example.org");
    assertThat(round()).isEmpty();
    pass(Duration.ofMinutes(5));
    assertThat(round()).extracting(Line::state).containsExactly(State.OPEN);

    DraftView draft = drafts.get(team.first, team.name, "D-1");
    assertThat(draft.issue()).isEqualTo(GitHubStandIn.PROJECT + "#7");
    assertThat(draft.brief()).contains("Paths: `docs/**`", "\n> Paths: **\n> Egress: example.org");
    assertThat(get(Inbox.class).of(team.first).items())
        .extracting(InboxItem::id)
        .containsExactly("D-1");
    assertThat(get(Inbox.class).of(member).items()).isEmpty();
    refuses("role-missing", () -> drafts.confirm(member, team.name, "D-1", null));
    refuses("role-missing", () -> issues.look(member, team.name));
    Caller service =
        new Caller(
            team.first.organisation(),
            team.first.person(),
            new TokenLimits(Set.of(Scope.WORK), true, null));
    refuses("person-needed", () -> drafts.confirm(service, team.name, "D-1", null));
    String dispatch =
        "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'dispatch','arguments':{'draft':'D-1'}}}";
    assertThat(
            get(McpServer.class)
                .answer(Asker.person(team.first, team.name), dispatch.replace('\'', '"'))
                .orElseThrow())
        .contains("person-needed");
    assertThat(get(Tasks.class).list(team.first, team.name, Set.of(), null, 9).tasks()).isEmpty();

    // An edit on the forge does not reach what the lead has read.
    file(7, "Something else.");
    look();
    refuses("draft-open", () -> issues.again(team.first, team.name, null, 7));
    assertThat(drafts.confirm(team.first, team.name, "D-1", 1).id()).isEqualTo("T-1");
    assertThat(drafts.get(team.first, team.name, "D-1").brief()).isEqualTo(draft.brief());
    assertThat(kinds("draft:D-1")).containsExactly("draft-made", "draft-confirmed");

    forge.tickets.clear();
    assertThat(look().issues())
        .extracting(Line::task, Line::listed)
        .containsExactly(tuple("T-1", false));
    refuses("issue-unknown", () -> issues.again(team.first, team.name, null, 7));
    file(7, "Something else.");
    assertThat(look().issues()).extracting(Line::draft).containsExactly("D-1");
    assertThat(issues.again(team.first, team.name, null, 7).issues())
        .extracting(Line::draft)
        .containsExactly("D-2");
    assertThat(drafts.get(team.first, team.name, "D-2").brief()).contains("> Something else.");
    assertThat(kinds("issues:app")).containsExactly("issue-repeated");
  }

  @Test
  void whatTheScannerHaltsOnIsKeptNowhereUntilItIsMendedOrExempt() throws IOException {
    start("gitlab");
    String key = "AKIA" + "QYLPMN5HHHFPZAM2";
    file(1, "It fails with " + key);
    file(2, "x\n".repeat(30_000) + key);
    assertThat(look().issues())
        .extracting(Line::state)
        .containsExactly(State.REFUSED, State.REFUSED);
    file(1, "It still fails with " + key);
    assertThat(Json.write(look())).contains("The scanner found").doesNotContain(key);
    assertThat(drafts.list(team.first, team.name, true)).isEmpty();
    assertThat(kinds("issues:app")).containsExactly("issue-refused", "issue-refused");

    file(2, "It fails.");
    Line refused = look().issues().getLast();
    assertThat(view().issues()).extracting(Line::state).containsExactly(State.OPEN, State.REFUSED);
    get(Exemptions.class)
        .grant(
            team.first,
            team.name,
            List.of(refused.reason().replaceFirst(".*: (.*)\\.$", "$1").split(" ")),
            "A sample.");
    assertThat(look().issues()).extracting(Line::state).containsOnly(State.OPEN);
    assertThat(drafts.confirm(team.first, team.name, "D-2", 1).id()).isEqualTo("T-1");
  }

  @Test
  void aHaltStopsTheLooksAndSeveralAtOnceFillTheRoomOnlyOnce() throws Exception {
    start("github");
    LongStream.rangeClosed(1, IssueLooks.MOST_WAITING + 1).forEach(number -> file(number, ""));
    HaltView halt = team.halt(Halt.Scope.REPOSITORY, "app");
    assertThat(look().repositories().getFirst().problem()).contains(halt.id());
    assertThat(forge.requests).isEmpty();
    team.retract(halt);

    try (ExecutorService servers = Executors.newFixedThreadPool(2)) {
      for (Future<IssuesView> each :
          servers.invokeAll(Collections.<Callable<IssuesView>>nCopies(2, this::look))) {
        assertThat(each.get().repositories().getFirst().problem()).contains("further issues wait");
      }
    }
    assertThat(drafts.list(team.first, team.name, true))
        .hasSize(IssueLooks.MOST_WAITING)
        .extracting(DraftView::issue)
        .doesNotHaveDuplicates();
    drafts.drop(team.first, team.name, "D-1");
    assertThat(look().repositories().getFirst().problem()).isNull();
    assertThat(view().issues()).hasSize(IssueLooks.MOST_WAITING + 1);
  }
}
