package org.countersign.app.forge;

import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** GitLab, where a pull request is a merge request. */
final class GitLab implements Forge {
  private static final int DEVELOPER = 30;
  private static final int LONGEST_LINE = 255;
  private static final int STATUS_ATTEMPTS = 3;

  private final ForgeHttp http;
  private final String project;

  GitLab(ForgeAccess access) {
    http = new ForgeHttp(access, () -> Map.of("Authorization", "Bearer " + access.token()));
    project = "/projects/" + ForgeHttp.encode(access.spec().project());
  }

  @Override
  public void probe() {
    JsonNode found = http.get(project);
    if (!found.has("path_with_namespace")) {
      throw http.unreadable();
    }
    int level =
        Math.max(
            found.at("/permissions/project_access/access_level").asInt(0),
            found.at("/permissions/group_access/access_level").asInt(0));
    if (level < DEVELOPER && !writesOtherwise()) {
      throw http.denied("its token may only read", "Give the token's account write access.");
    }
  }

  /** As an administrator, or by way of an invited group. A project's permissions show neither. */
  private boolean writesOtherwise() {
    JsonNode user = http.get("/user");
    if (user.path("is_admin").asBoolean(false)) {
      return true;
    }
    ForgeHttp.Answer member =
        http.send("GET", project + "/members/all/" + user.path("id").asLong(0), null);
    return member.status() != 404
        && http.required(member).json().path("access_level").asInt(0) >= DEVELOPER;
  }

  @Override
  public Optional<PullRequest> find(String branch, String base) {
    String query =
        "/merge_requests?state=opened&per_page=100&source_branch=%s&target_branch=%s"
            .formatted(ForgeHttp.encode(branch), ForgeHttp.encode(base));
    return http.pages(project + query, page -> page).stream()
        .filter(each -> each.path("source_project_id").equals(each.path("target_project_id")))
        .map(this::pullRequest)
        .findFirst();
  }

  @Override
  public PullRequest open(String branch, String base, String title, String body) {
    Map<String, String> fields = new HashMap<>(texts(title, body));
    fields.putAll(Map.of("source_branch", branch, "target_branch", base));
    return pullRequest(http.call("POST", project + "/merge_requests", fields));
  }

  @Override
  public PullRequest read(long number) {
    return pullRequest(http.get(request(number)));
  }

  @Override
  public void update(long number, String title, String body) {
    http.call("PUT", request(number), texts(title, body));
  }

  /** GitLab would carry out a line such as /merge as a quick action, with the token's rights. */
  private static Map<String, String> texts(String title, String body) {
    return Map.of(
        "title",
        Printable.clip(title, LONGEST_LINE),
        "description",
        body.replace("\r", "").replaceAll("(?m)^(\\h*+)/(?=\\p{Alpha})", "$1\\\\/"));
  }

  @Override
  public void close(long number) {
    http.call("PUT", request(number), Map.of("state_event", "close"));
  }

  @Override
  public void setStatus(CommitId commit, Check.State state, String description) {
    Map<String, String> status =
        Map.of(
            "name",
            STATUS,
            "state",
            state == Check.State.FAILURE ? "failed" : state.name().toLowerCase(Locale.ROOT),
            "description",
            Printable.clip(description, LONGEST_LINE));
    ForgeHttp.Answer answer;
    int attempts = 0;
    // A conflict says that it has waited in vain for another status of the commit.
    do {
      answer = http.send("POST", project + "/statuses/" + commit, status);
    } while (answer.status() == 409 && ++attempts < STATUS_ATTEMPTS);
    // It is pending already.
    if (state != Check.State.PENDING || !http.words(answer).contains("Cannot transition status")) {
      http.required(answer);
    }
  }

  /** The jobs, and not their pipeline: our status is a part of that, and would keep it running. */
  @Override
  public List<Check> checks(CommitId commit) {
    Map<String, JsonNode> latest = new TreeMap<>();
    for (JsonNode job :
        http.pages(
            project + "/repository/commits/" + commit + "/statuses?per_page=100", page -> page)) {
      latest.merge(
          job.path("name").asString(""),
          job,
          (one, other) -> one.path("id").asLong(0) > other.path("id").asLong(0) ? one : other);
    }
    latest.remove(STATUS);
    // A failure skips the jobs after it, and the team file may name only those.
    Check.State skipped =
        latest.values().stream()
                .anyMatch(job -> state(job, Check.State.SUCCESS) == Check.State.FAILURE)
            ? Check.State.FAILURE
            : Check.State.SUCCESS;
    return latest.entrySet().stream()
        .map(each -> new Check(each.getKey(), state(each.getValue(), skipped)))
        .toList();
  }

  private static Check.State state(JsonNode job, Check.State skipped) {
    if (job.path("allow_failure").asBoolean(false)) {
      return Check.State.SUCCESS;
    }
    return switch (job.path("status").asString("")) {
      case "success" -> Check.State.SUCCESS;
      case "skipped" -> skipped;
      case "failed", "canceled" -> Check.State.FAILURE;
      default -> Check.State.PENDING;
    };
  }

  /** The project's settings choose the method, and a request only whether to squash. */
  @Override
  public Optional<String> merge(
      long number, CommitId expectedHead, MergeMethod method, String message) {
    JsonNode settings = http.get(project);
    String ways = settings.path("merge_method").asString("");
    String squashing = settings.path("squash_option").asString("");
    boolean squash = method == MergeMethod.SQUASH;
    if (squashing.equals(squash ? "never" : "always")) {
      return Optional.of("the project's squash_option is " + squashing);
    }
    if (!squash && ways.equals("ff") != (method == MergeMethod.FAST_FORWARD)) {
      return Optional.of("the project's merge_method is " + Printable.quoted(ways));
    }
    ForgeHttp.Answer answer =
        http.send(
            "PUT",
            request(number) + "/merge",
            Map.of(
                "sha", expectedHead.hex(),
                "squash", squash,
                "merge_commit_message", message,
                "squash_commit_message", message));
    return answer.ok() ? Optional.empty() : Optional.of(http.words(answer));
  }

  /** Without confidential ones, since the whole team reads a draft and a pull request quotes it. */
  @Override
  public List<Issue> issues(String label) {
    String query =
        "/issues?state=opened&confidential=false&per_page=100&labels=" + ForgeHttp.encode(label);
    return http.pages(project + query, page -> page).stream()
        .map(issue ->
            http.described(() ->
                new Issue(
                    issue.path("iid").asLong(0),
                    issue.path("web_url").asString(""),
                    issue.path("title").asString(""),
                    issue.path("description").asString(""),
                    issue.at("/author/username").asString(""),
                    OffsetDateTime.parse(issue.path("updated_at").asString("")).toInstant())))
        .toList();
  }

  private String request(long number) {
    return project + "/merge_requests/" + number;
  }

  /** It is "locked" while it is being merged. A fast-forward makes no merge commit. */
  private PullRequest pullRequest(JsonNode request) {
    PullRequest.State state =
        switch (request.path("state").asString("")) {
          case "merged" -> PullRequest.State.MERGED;
          case "closed" -> PullRequest.State.CLOSED;
          default -> PullRequest.State.OPEN;
        };
    String head = request.path("sha").asString("");
    String landed =
        Stream.of("merge_commit_sha", "squash_commit_sha")
            .map(request::path)
            .filter(JsonNode::isString)
            .map(JsonNode::asString)
            .findFirst()
            .orElse(head);
    return http.described(() ->
        new PullRequest(
            request.path("iid").asLong(0),
            request.path("web_url").asString(""),
            state,
            new CommitId(head),
            request.path("target_branch").asString(""),
            state == PullRequest.State.MERGED ? new CommitId(landed) : null));
  }
}
