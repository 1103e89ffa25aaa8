package org.countersign.app.forge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** GitHub and GitHub Enterprise, with a person's token or as an App. */
final class GitHub implements Forge {
  private static final int LONGEST_TITLE = 256;
  private static final int LONGEST_BODY = 65_536;
  private static final int LONGEST_STATUS = 140;

  private final ForgeAccess access;
  private final GitHubApps apps;
  private final ForgeHttp http;
  private final String repository;

  GitHub(ForgeAccess access, GitHubApps apps) {
    this.access = access;
    this.apps = apps;
    http = new ForgeHttp(access, () -> headers(isApp() ? apps.token(access) : access.token()));
    repository = "/repos/" + access.spec().project();
  }

  static Map<String, String> headers(String token) {
    return Map.of(
        "Authorization", "Bearer " + token,
        "Accept", "application/vnd.github+json",
        "X-GitHub-Api-Version", "2022-11-28");
  }

  private boolean isApp() {
    return access.spec().appId() != null;
  }

  /** A repository tells only a person's rights. An App's come with its token. */
  @Override
  public void probe() {
    JsonNode found = http.get(repository);
    if (!found.has("full_name")) {
      throw http.unreadable();
    }
    if (isApp()) {
      apps.requirePermissions(access);
    } else if (!found.at("/permissions/push").asBoolean(false)) {
      throw http.denied("its token may only read", "Give the token's account write access.");
    }
  }

  @Override
  public Optional<PullRequest> find(String branch, String base) {
    String owner = access.spec().project().replaceFirst("/.*", "");
    String query =
        "/pulls?state=open&per_page=100&head=%s&base=%s"
            .formatted(ForgeHttp.encode(owner + ":" + branch), ForgeHttp.encode(base));
    // The owner may have a fork too.
    return http.pages(repository + query, page -> page).stream()
        .filter(pull -> pull.at("/head/repo/id").equals(pull.at("/base/repo/id")))
        .filter(pull -> pull.at("/head/ref").asString("").equals(branch))
        .map(this::pullRequest)
        .findFirst();
  }

  @Override
  public PullRequest open(String branch, String base, String title, String body) {
    Map<String, String> fields = new HashMap<>(texts(title, body));
    fields.putAll(Map.of("head", branch, "base", base));
    return pullRequest(http.call("POST", repository + "/pulls", fields));
  }

  @Override
  public PullRequest read(long number) {
    return pullRequest(http.get(pull(number)));
  }

  @Override
  public void update(long number, String title, String body) {
    http.call("PATCH", pull(number), texts(title, body));
  }

  private static Map<String, String> texts(String title, String body) {
    return Map.of(
        "title", Printable.clip(title, LONGEST_TITLE), "body", Printable.clip(body, LONGEST_BODY));
  }

  @Override
  public void close(long number) {
    http.call("PATCH", pull(number), Map.of("state", "closed"));
  }

  @Override
  public void setStatus(CommitId commit, Check.State state, String description) {
    http.call(
        "POST",
        repository + "/statuses/" + commit,
        Map.of(
            "context", STATUS,
            "state", state.name().toLowerCase(Locale.ROOT),
            "description", Printable.clip(description, LONGEST_STATUS)));
  }

  /**
   * Statuses and check runs are two lists there. Several workflows may have a job of one name, so
   * the worst counts. A cancelled run counts only until a later one has its name.
   */
  @Override
  public List<Check> checks(CommitId commit) {
    String path = repository + "/commits/" + commit;
    Map<String, Check.State> states = new TreeMap<>();
    for (JsonNode status :
        http.pages(path + "/status?per_page=100", page -> page.path("statuses"))) {
      String name = status.path("context").asString("");
      if (!name.equalsIgnoreCase(STATUS)) {
        states.put(name, state(status.path("state").asString("")));
      }
    }
    List<JsonNode> runs =
        new ArrayList<>(
            http.pages(
                path + "/check-runs?filter=latest&per_page=100", page -> page.path("check_runs")));
    runs.sort(Comparator.comparingLong((JsonNode run) -> run.path("id").asLong(0)).reversed());
    Set<String> later = new HashSet<>();
    for (JsonNode run : runs) {
      String name = run.path("name").asString("");
      String conclusion = run.path("conclusion").asString("pending");
      boolean ended = run.path("status").asString("").equals("completed");
      if (later.add(name) || !conclusion.equals("cancelled")) {
        states.merge(name, ended ? state(conclusion) : Check.State.PENDING, GitHub::worse);
      }
    }
    return states.entrySet().stream()
        .map(each -> new Check(each.getKey(), each.getValue()))
        .toList();
  }

  private static Check.State state(String word) {
    return switch (word) {
      case "success", "neutral", "skipped" -> Check.State.SUCCESS;
      case "pending" -> Check.State.PENDING;
      default -> Check.State.FAILURE;
    };
  }

  private static Check.State worse(Check.State one, Check.State other) {
    return one == Check.State.SUCCESS || other == Check.State.FAILURE ? other : one;
  }

  @Override
  public Optional<String> merge(
      long number, CommitId expectedHead, MergeMethod method, String message) {
    String subject = message.lines().findFirst().orElse("");
    ForgeHttp.Answer answer =
        http.send(
            "PUT",
            pull(number) + "/merge",
            Map.of(
                "sha", expectedHead.hex(),
                "merge_method", method.word(),
                "commit_title", subject,
                "commit_message", message.substring(subject.length()).strip()));
    return answer.ok() ? Optional.empty() : Optional.of(http.words(answer));
  }

  @Override
  public List<Issue> issues(String label) {
    String query = "/issues?state=open&per_page=100&labels=" + ForgeHttp.encode(label);
    return http.pages(repository + query, page -> page).stream()
        .filter(issue -> !issue.has("pull_request"))
        .map(issue -> http.described(() -> GitHubShapes.issue(issue)))
        .toList();
  }

  private String pull(long number) {
    return repository + "/pulls/" + number;
  }

  private PullRequest pullRequest(JsonNode pull) {
    return http.described(() -> GitHubShapes.pullRequest(pull));
  }
}
