package org.countersign.app.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Decisions;
import org.countersign.app.forge.Forge.Check;
import org.countersign.app.forge.Forge.Check.State;
import org.countersign.app.forge.Forge.PullRequest;
import org.countersign.app.forge.StandIn.Reply;
import org.countersign.app.forge.StandIn.Report;
import org.countersign.app.forge.StandIn.Ticket;
import org.countersign.app.git.Clone;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.Connections;
import org.countersign.app.team.Repositories;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.CommitId;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.countersign.core.team.TeamSpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clients for GitHub and GitLab, against their stand-ins. */
class HubsTest {
  private final TestTeam team;
  private final Path bare;
  private StandIn forge;
  private CommitId head;
  private Duration ahead = Duration.ZERO;

  HubsTest(@TempDir Path folder) {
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

  private <T extends StandIn> T start(T standIn) {
    forge = standIn;
    head = new CommitId(forge.git("commit-tree", "main^{tree}", "-p", "main", "-m", "Work"));
    forge.git("branch", "work/a+b", head.hex());
    team.repository.putAll(
        Map.of("url", forge.url(), "credential_secret", "FORGE", "forge", forge.keys()));
    team.apply();
    setSecret(forge.token());
    return standIn;
  }

  private void start(String kind) throws IOException {
    start(kind.equals("github") ? new GitHubStandIn(bare) : new GitLabStandIn(bare));
  }

  private void setSecret(String value) {
    get(SecretChanges.class).set(team.first, team.name, "FORGE", value);
  }

  private TeamId id() {
    return get(Database.class)
        .call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
  }

  private TeamSpec policy() {
    TeamId id = id();
    return get(Database.class).call(id.organisation(), tx -> get(Decisions.class).policy(tx, id));
  }

  private Forge client() {
    return get(Forges.class).open(id(), policy().repository("app"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"github", "gitlab"})
  void aPullRequestIsFoundAmongForksAndMergedOnlyAtItsHead(String kind) throws IOException {
    start(kind);
    Forge client = client();
    client.probe();
    PullRequest pull = client.open("work/a+b", "main", "t".repeat(300), "b".repeat(70_000));
    for (int forks = 0; forks < 2; forks++) {
      forge.open("work/a+b", "main", "Theirs", "").fromFork = true;
    }
    assertThat(client.find("work/a+b", "main")).contains(pull);
    assertThat(client.find("work/a+b", "other")).isEmpty();
    assertThat(pull.landed()).isNull();
    refuses("forge-refused", () -> client.open("work/a+b", "main", "Twice", ""));

    for (State state : List.of(State.FAILURE, State.PENDING, State.PENDING)) {
      client.setStatus(head, state, "d".repeat(300));
      assertThat(forge.status(head)).contains(state);
    }
    assertThat(client.merge(1, head, MergeMethod.MERGE, "Subject").orElseThrow()).contains("405");
    client.setStatus(head, State.SUCCESS, "Approved");
    CommitId other = new CommitId(forge.git("rev-parse", "main"));
    assertThat(client.merge(1, other, MergeMethod.MERGE, "Subject").orElseThrow()).contains("409");
    assertThat(client.merge(1, head, MergeMethod.MERGE, "Subject\n\nMore")).isEmpty();
    assertThat(client.read(1).landed()).isEqualTo(new CommitId(forge.git("rev-parse", "main")));
    assertThat(forge.git("log", "-1", "--format=%B", "main")).isEqualTo("Subject\n\nMore");
    client.close(2);
    assertThat(client.read(2).state()).isEqualTo(PullRequest.State.CLOSED);

    for (long number = 1; number <= 6; number++) {
      forge.tickets.put(
          number, new Ticket("Title", "", number == 5 ? "other" : "for bots & co", number == 2));
    }
    assertThat(client.issues("for bots & co"))
        .extracting(Forge.Issue::number)
        .containsExactly(6L, 4L, 3L, 1L);
    forge.mayWrite = false;
    refuses("forge-denied", client::probe);
  }

  @Test
  void gitHubsStatusesAndRunsBothCountAndTheWorstOfOneNameWins() throws IOException {
    GitHubStandIn hub = start(new GitHubStandIn(bare));
    for (String status :
        List.of("old:error", "old:success", "lint:error", Forge.STATUS + ":pending")) {
      hub.add(head.hex(), status.split(":", 2)[0], status.split(":", 2)[1]);
    }
    for (String run :
        List.of(
            "test:failure",
            "test:success",
            "pack:cancelled",
            "pack:neutral",
            "docs:skipped",
            "docs:in_progress",
            "slow:timed_out",
            "last:cancelled",
            Forge.STATUS + ":failure")) {
      hub.runs.add(
          new Report(hub.runs.size(), head.hex(), run.split(":", 2)[0], run.split(":", 2)[1]));
    }

    assertThat(client().checks(head))
        .containsExactly(
            new Check(Forge.STATUS, State.FAILURE),
            new Check("docs", State.PENDING),
            new Check("last", State.FAILURE),
            new Check("lint", State.FAILURE),
            new Check("old", State.SUCCESS),
            new Check("pack", State.SUCCESS),
            new Check("slow", State.FAILURE),
            new Check("test", State.FAILURE));
  }

  @Test
  void gitLabsJobsCountItsSettingsAreObeyedAndNoQuickActionIsSent() throws IOException {
    GitLabStandIn lab = start(new GitLabStandIn(bare));
    Forge client = client();
    lab.inGroup = false;
    refuses("forge-denied", client::probe);
    lab.invited = true;
    client.probe();
    lab.mayWrite = false;
    refuses("forge-denied", client::probe);
    lab.administrator = true;
    client.probe();

    lab.add(head.hex(), "later", "skipped");
    assertThat(client.checks(head)).containsExactly(new Check("later", State.SUCCESS));
    lab.optional.add("audit");
    for (String job :
        List.of("test:failed", "test:success", "audit:failed", "ship:manual", "pack:canceled")) {
      lab.add(head.hex(), job.split(":", 2)[0], job.split(":", 2)[1]);
    }
    lab.faults.add(Reply.saying(409, "Another update to this commit status is in progress"));
    client.setStatus(head, State.SUCCESS, "Approved");
    assertThat(client.checks(head))
        .containsExactly(
            new Check("audit", State.SUCCESS),
            new Check("later", State.FAILURE),
            new Check("pack", State.FAILURE),
            new Check("ship", State.PENDING),
            new Check("test", State.SUCCESS));

    client.open("work/a+b", "main", "Title", " /merge\n/\rapprove");
    client.update(1, "Title", "Words\r\n/target_branch other");
    assertThat(lab.actions).isEmpty();
    assertThat(lab.body(1)).contains("/target_branch other");

    assertThat(client.merge(1, head, MergeMethod.FAST_FORWARD, "M").orElseThrow())
        .contains("merge_method");
    lab.mergeMethod = "ff";
    assertThat(client.merge(1, head, MergeMethod.MERGE, "M").orElseThrow())
        .contains("merge_method");
    lab.squashOption = "always";
    assertThat(client.merge(1, head, MergeMethod.FAST_FORWARD, "M").orElseThrow())
        .contains("squash_option");
    lab.squashOption = "never";
    assertThat(client.merge(1, head, MergeMethod.SQUASH, "M").orElseThrow())
        .contains("squash_option");
    assertThat(client.merge(1, head, MergeMethod.FAST_FORWARD, "M")).isEmpty();
    assertThat(client.read(1).landed()).isEqualTo(head);
  }

  @Test
  void eachKindOfRateLimitIsWaitedOutInSilence() throws IOException {
    start("github");
    Map<String, String> limited = Map.of("message", "You have exceeded a secondary rate limit.");
    waitsOut(new Reply(403, limited), Duration.ofMinutes(1));
    waitsOut(
        new Reply(403, limited, Map.of("retry-after", "300", "x-ratelimit-remaining", "7")),
        Duration.ofMinutes(5));
    // GitHub's primary one, and GitLab's.
    for (String prefix : List.of("x-ratelimit-", "RateLimit-")) {
      String reset = Long.toString(get(Clock.class).instant().getEpochSecond() + 1800);
      waitsOut(
          new Reply(
              prefix.startsWith("x") ? 403 : 429,
              Map.of(),
              Map.of(prefix + "remaining", "0", prefix + "reset", reset)),
          Duration.ofMinutes(30));
    }

    forge.faults.add(Reply.saying(502, "Server Error"));
    client().probe();
    forge.faults.add(Reply.saying(502, "Server Error"));
    refuses("forge-unreachable", () -> client().open("work/a+b", "main", "Title", ""));
    forge.faults.add(Reply.saying(403, "Resource not accessible by integration"));
    refuses("forge-denied", () -> client().probe());
  }

  private void waitsOut(Reply limit, Duration time) {
    forge.requests.clear();
    forge.faults.add(limit);
    refuses("forge-rate-limited", () -> client().probe());
    pass(time.dividedBy(2));
    refuses("forge-rate-limited", () -> client().probe());
    assertThat(forge.requests).hasSize(1);
    pass(time.dividedBy(2));
    client().probe();
  }

  @Test
  void anAppsKeyBuysTokensForTheApiAndForGitAndGoesNowhere() throws IOException {
    GitHubStandIn hub = start(new GitHubStandIn(bare).forApp());
    try (Clone clone = get(Repositories.class).open(id(), policy().repository("app"))) {
      assertThat(hub.requests).isEmpty();
      assertThat(clone.fetch("work/a+b").commit()).isEqualTo(head);
    }
    assertThat(client().checks(head)).isEmpty();
    assertThat(
            get(Connections.class)
                .test(team.first, team.name, new Connections.Choice("app", null, null)))
        .singleElement()
        .matches(ConnectionReport::works);
    assertThat(hub.git.authorizations).containsOnly("x-access-token:" + StandIn.TOKEN);
    assertThat(hub.requests).filteredOn(each -> each.endsWith("/access_tokens")).hasSize(1);
    pass(GitHubApps.KEPT);
    assertThat(client().checks(head)).isEmpty();
    assertThat(hub.requests).filteredOn(each -> each.endsWith("/access_tokens")).hasSize(2);

    hub.mayWrite = false;
    client().probe();
    hub.permissions.put("statuses", "read");
    assertThatThrownBy(() -> client().probe())
        .hasMessageContaining("lacks the permissions statuses");

    // The token that is kept is not for somebody who has another key.
    setSecret(GitHubStandIn.pem(GitHubStandIn.newKey()));
    assertThatThrownBy(() -> client().checks(head)).hasMessageContaining("Check app_id");
    for (String broken : List.of(StandIn.TOKEN, hub.token().replaceFirst("\n.{8}", "\n"))) {
      setSecret(broken);
      assertThatThrownBy(() -> client().checks(head))
          .hasMessageContaining("does not hold a GitHub App's private key");
    }
  }
}
