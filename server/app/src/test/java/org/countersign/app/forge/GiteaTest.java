package org.countersign.app.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.authority.Decisions;
import org.countersign.app.issue.ForgeHooks;
import org.countersign.app.issue.IssueLooks;
import org.countersign.app.issue.Issues;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestForge;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.issue.IssuesView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.TeamSpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
class GiteaTest extends ForgeContract {
  private static GiteaServer gitea;

  @BeforeAll
  static void startGitea(@TempDir Path home) throws IOException {
    gitea = new GiteaServer(home);
  }

  @AfterAll
  static void stopGitea() {
    if (gitea != null) {
      gitea.close();
    }
  }

  @Test
  void anLfsFileIsMergedByAPullRequestWithItsContent(@TempDir Path copy) throws IOException {
    start(ForgeSpec.MergeMethod.SQUASH);
    TestTeam.run(
        copy,
        "sh",
        "-ec",
        """
        git clone -q "$0" .; git lfs install --local; git lfs track '*.dat'; echo first > docs/rows.dat
        git add -A; git -c user.name=t -c user.email=t@example.org commit -qm Rows; git push -q origin main
        """,
        forge.personsUrl());
    team.worker = "echo second >> docs/rows.dat";
    team.apply();
    String task = published();
    team.approve(team.first, task);
    merged(task);

    TestTeam.run(copy, "git", "pull", "-q", "--ff-only");
    assertThat(TestTeam.run(copy, "git", "show", "HEAD:docs/rows.dat")).startsWith("version ");
    assertThat(copy.resolve("docs/rows.dat")).hasContent("first\nsecond\n");
  }

  @Test
  void aMergeThatTheForgeDeclinesBlocksWithItsWordsAndACancelCloses() throws IOException {
    start(ForgeSpec.MergeMethod.MERGE);
    GiteaServer.Project project = (GiteaServer.Project) forge;
    gitea.call("PATCH", project.path + "/branch_protections/main", Map.of("required_approvals", 1));
    String task = published();
    team.approve(team.first, task);
    until(() -> {
      team.step();
      pass(Duration.ofSeconds(25));
      return team.task(task).state() == TaskState.BLOCKED;
    });
    assertThat(team.task(task).reason()).contains("has not merged", "HTTP 405");
    assertThat(forge.status(head(task))).contains(Forge.Check.State.PENDING);
    get(Steering.class).cancel(team.first, team.name, task);
    visit();
    assertThat(forge.isOpen(number(task))).isFalse();

    JsonNode label =
        gitea
            .call("POST", project.path + "/labels", Map.of("name", "for bots", "color", "#000000"))
            .path("id");
    for (String title : List.of("a", "b", "c", "plain")) {
      gitea.call(
          "POST",
          project.path + "/issues",
          Map.of("title", title, "labels", title.equals("plain") ? List.of() : List.of(label)));
    }
    Database database = get(Database.class);
    TeamId id =
        database.call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
    TeamSpec policy = database.call(id.organisation(), tx -> get(Decisions.class).policy(tx, id));
    Forge client = get(Forges.class).open(id, policy.repository("app"));
    client.probe();
    assertThat(client.issues("for bots"))
        .extracting(Forge.Issue::title)
        .containsExactlyInAnyOrder("a", "b", "c");
    assertThat(client.issues("unknown")).isEmpty();
  }

  @Override
  protected TestForge host(Path bare, ForgeSpec.MergeMethod method) {
    return gitea.new Project(bare);
  }

  @Test
  void itsOwnWebhookTurnsALabelledIssueIntoADraft() throws IOException {
    start(ForgeSpec.MergeMethod.MERGE);
    Map<Object, Object> keys = new HashMap<>((Map<?, ?>) team.repository.get("forge"));
    keys.putAll(Map.of("webhook_secret", "HOOK", "issue_label", "for bots", "issue_poll", "24h"));
    team.repository.put("forge", keys);
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "HOOK", "damson");
    get(IssueLooks.class).lookWhereDue(team.first.organisation());
    String webhook = get(Issues.class).list(team.first, team.name).webhook();
    List<ForgeHooks.Answer> answers = new CopyOnWriteArrayList<>();
    HttpServer door =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    door.createContext(
        ForgeHooks.PATH,
        exchange -> {
          try (exchange) {
            String rest = exchange.getRequestURI().getPath().replace(ForgeHooks.PATH, "");
            answers.add(
                get(ForgeHooks.class)
                    .take(rest, exchange.getRequestHeaders()::getFirst, exchange.getRequestBody()));
            exchange.sendResponseHeaders(answers.getLast().status, -1);
          }
        });
    door.start();
    try {
      String path = ((GiteaServer.Project) forge).path;
      JsonNode label =
          gitea.call("POST", path + "/labels", Map.of("name", "for bots", "color", "#00aabb"));
      gitea.call("POST", path + "/issues", Map.of("title", "Not for bots"));
      gitea.call("POST", path + "/issues", Map.of("title", "Page the list", "body", "Please."));
      String url = "http://127.0.0.1:" + door.getAddress().getPort() + webhook;
      for (String secret : List.of("damson", "sloe")) {
        Map<String, String> config = Map.of("url", url, "content_type", "json", "secret", secret);
        gitea.call(
            "POST",
            path + "/hooks",
            Map.of("type", "gitea", "active", true, "events", List.of("issues"), "config", config));
      }
      gitea.call(
          "POST", path + "/issues/2/labels", Map.of("labels", List.of(label.path("id").asLong())));
      until(() ->
          answers.containsAll(List.of(ForgeHooks.Answer.TAKEN, ForgeHooks.Answer.BAD_SIGNATURE)));
    } finally {
      door.stop(0);
    }

    pass(Duration.ofMinutes(1));
    get(IssueLooks.class).lookWhereDue(team.first.organisation());
    assertThat(get(Issues.class).list(team.first, team.name).issues())
        .extracting(IssuesView.Line::objective)
        .containsExactly("Work on the issue #2, \"Page the list\".");
  }
}
