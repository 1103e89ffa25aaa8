package org.countersign.app.forge;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import tools.jackson.databind.JsonNode;

/** Gitea, and Forgejo, whose API is the same in these parts. */
final class Gitea implements Forge {
  private final ForgeHttp http;
  private final String repository;

  Gitea(ForgeAccess access) {
    http = new ForgeHttp(access, () -> Map.of("Authorization", "token " + access.token()));
    repository = "/repos/" + access.spec().project();
  }

  @Override
  public void probe() {
    JsonNode found = http.get(repository);
    if (!found.has("permissions")) {
      throw http.unreadable();
    }
    if (!found.at("/permissions/push").asBoolean(false)) {
      throw http.denied("its token may only read", "Give the token's account write access.");
    }
  }

  @Override
  public Optional<PullRequest> find(String branch, String base) {
    return http.pages(repository + "/pulls?state=open&limit=50", page -> page).stream()
        .filter(pull -> pull.at("/head/repo_id").equals(pull.at("/base/repo_id")))
        .filter(pull -> pull.at("/head/ref").asString("").equals(branch))
        .map(this::pullRequest)
        .filter(pull -> pull.base().equals(base))
        .findFirst();
  }

  @Override
  public PullRequest open(String branch, String base, String title, String body) {
    return pullRequest(
        http.call(
            "POST",
            repository + "/pulls",
            Map.of("head", branch, "base", base, "title", title, "body", body)));
  }

  @Override
  public PullRequest read(long number) {
    return pullRequest(http.get(pull(number)));
  }

  @Override
  public void update(long number, String title, String body) {
    http.call("PATCH", pull(number), Map.of("title", title, "body", body));
  }

  @Override
  public void close(long number) {
    http.call("PATCH", pull(number), Map.of("state", "closed"));
  }

  @Override
  public void setStatus(CommitId commit, Check.State state, String description) {
    String word = state.name().toLowerCase(Locale.ROOT);
    http.call(
        "POST",
        repository + "/statuses/" + commit,
        Map.of("context", STATUS, "state", word, "description", description));
  }

  /** The combined status has only the latest of each name, but no link to its next page. */
  @Override
  public List<Check> checks(CommitId commit) {
    Map<String, JsonNode> latest = new TreeMap<>();
    for (JsonNode status :
        http.pages(repository + "/commits/" + commit + "/statuses?limit=50", page -> page)) {
      latest.merge(
          status.path("context").asString(""),
          status,
          (one, other) -> one.path("id").asLong(0) > other.path("id").asLong(0) ? one : other);
    }
    latest.remove(STATUS);
    return latest.entrySet().stream()
        .map(each -> new Check(each.getKey(), state(each.getValue())))
        .toList();
  }

  private static Check.State state(JsonNode status) {
    return switch (status.path("status").asString("")) {
      case "success", "skipped" -> Check.State.SUCCESS;
      case "failure", "error", "warning" -> Check.State.FAILURE;
      default -> Check.State.PENDING;
    };
  }

  @Override
  public Optional<String> merge(
      long number, CommitId expectedHead, MergeMethod method, String message) {
    String subject = message.lines().findFirst().orElse("");
    ForgeHttp.Answer answer =
        http.send(
            "POST",
            pull(number) + "/merge",
            Map.of(
                "Do",
                method == MergeMethod.FAST_FORWARD ? "fast-forward-only" : method.word(),
                "head_commit_id",
                expectedHead.hex(),
                "MergeTitleField",
                subject,
                "MergeMessageField",
                message.substring(subject.length()).strip()));
    return answer.ok() ? Optional.empty() : Optional.of(http.words(answer));
  }

  /** A label that the repository lacks filters nothing there, so each issue's are checked here. */
  @Override
  public List<Issue> issues(String label) {
    String query = "/issues?state=open&type=issues&limit=50&labels=" + ForgeHttp.encode(label);
    return http.pages(repository + query, page -> page).stream()
        .filter(issue ->
            issue
                .path("labels")
                .valueStream()
                .anyMatch(each -> each.path("name").asString("").equalsIgnoreCase(label)))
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
