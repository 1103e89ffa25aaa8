package org.countersign.app.forge;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.forge.Forge.PullRequest.State;
import org.countersign.app.forge.StandIn.Reply;
import org.countersign.app.forge.StandIn.Report;
import org.countersign.app.gateway.Ticket;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Request;
import org.countersign.core.team.ForgeSpec.MergeMethod;

/** The parts of GitLab's REST API that the server uses, for a project in a subgroup. */
public final class GitLabStandIn extends StandIn {
  public static final String PROJECT = "NorthWorks/shop/App";

  volatile String mergeMethod = "merge";
  volatile String squashOption = "default_off";

  /** Otherwise the token's account is a member only if it is {@link #invited}. */
  volatile boolean inGroup = true;

  volatile boolean invited;
  volatile boolean administrator;

  /** The jobs that are allowed to fail. */
  final Set<String> optional = new HashSet<>();

  /** The quick actions that descriptions have carried. */
  final List<String> actions = new CopyOnWriteArrayList<>();

  private final Map<Long, String> squashed = new HashMap<>();

  public GitLabStandIn(Path bare) throws IOException {
    super(bare, "gitlab", "/api/v4", PROJECT);
  }

  @Override
  Reply answer(Request request) {
    if (!request.hasToken()) {
      return Reply.saying(401, "401 Unauthorized");
    }
    if (request.path().equals("/user")) {
      return new Reply(200, administrator ? object("id", 7, "is_admin", true) : object("id", 7));
    }
    String path =
        request.path().replace("/projects/NorthWorks%2Fshop%2FApp", "").replace("/repository", "");
    String id = path.replaceFirst("^/\\w+/([0-9a-f]+).*", "$1");
    return switch (request.method() + " " + path.replaceFirst("^(/\\w+)/[0-9a-f]+\\b", "$1/ID")) {
      case "GET " -> new Reply(200, project());
      case "GET /members/all/7" ->
          inGroup || invited ? new Reply(200, access()) : Reply.saying(404, "404 Not found");
      case "GET /merge_requests" ->
          page(
              request,
              opened(request.query().get("source_branch"), request.query().get("target_branch"))
                  .map(this::json),
              list -> list);
      case "POST /merge_requests" ->
          opened(request.text("source_branch"), request.text("target_branch"))
                  .anyMatch(pull -> !pull.fromFork)
              ? new Reply(
                  409, object("message", List.of("Another open merge request already exists")))
              : edit(
                  201,
                  open(request.text("source_branch"), request.text("target_branch"), "", ""),
                  request);
      case "GET /merge_requests/ID" -> new Reply(200, json(pull(Long.parseLong(id))));
      case "PUT /merge_requests/ID" -> edit(200, pull(Long.parseLong(id)), request);
      case "PUT /merge_requests/ID/merge" -> mergeAsAsked(pull(Long.parseLong(id)), request);
      case "POST /statuses/ID" -> setStatus(id, request);
      case "GET /commits/ID/statuses" ->
          page(
              request,
              reports.stream().filter(each -> each.commit().equals(id)).map(this::json),
              list -> list);
      case "GET /issues" ->
          page(
              request,
              labelled(request)
                  .filter(each ->
                      !each.getValue().aside()
                          || !"false".equals(request.query().get("confidential")))
                  .map(each -> issue(each.getKey(), each.getValue())),
              list -> list);
      default -> Reply.saying(404, "404 Project Not Found");
    };
  }

  /** Whoever reads the code may open a merge request in it, from a fork. */
  private Map<String, Object> project() {
    return object(
        "id",
        1,
        "path_with_namespace",
        PROJECT,
        "merge_method",
        mergeMethod,
        "squash_option",
        squashOption,
        "can_create_merge_request_in",
        true,
        "permissions",
        object("project_access", null, "group_access", inGroup ? access() : null));
  }

  private Map<String, Object> access() {
    return object("access_level", mayWrite ? 30 : 20);
  }

  private Reply setStatus(String commit, Request request) {
    String state = request.text("state");
    if (!Set.of("pending", "running", "success", "failed", "canceled").contains(state)
        || request.text("description").length() > 255) {
      return new Reply(400, object("error", "state does not have a valid value"));
    }
    if (state.equals("pending")
        && latest(commit, request.text("name"))
            .filter(last -> last.state().equals(state))
            .isPresent()) {
      return Reply.saying(400, "Cannot transition status via :enqueue from :pending");
    }
    return new Reply(201, json(add(commit, request.text("name"), state)));
  }

  private Reply edit(int status, Pull pull, Request request) {
    if (request.text("title").length() > 255) {
      return new Reply(400, object("message", object("title", List.of("is too long"))));
    }
    pull.title = request.body().path("title").asString(pull.title);
    pull.body = request.body().path("description").asString(pull.body);
    request
        .text("description")
        .replace("\r", "")
        .strip()
        .lines()
        .filter(line -> line.matches("/\\w.*"))
        .forEach(actions::add);
    if (request.text("state_event").equals("close") && pull.state == State.OPEN) {
      pull.state = State.CLOSED;
    }
    return new Reply(status, json(pull));
  }

  /** A squash lands with no merge commit here, as in a project that fast-forwards. */
  private Reply mergeAsAsked(Pull pull, Request request) {
    if (request.body().has("sha") && !request.text("sha").equals(pull.head)) {
      return Reply.saying(409, "SHA does not match HEAD of source branch");
    }
    boolean squash = request.body().path("squash").asBoolean(false);
    MergeMethod method =
        squash
            ? MergeMethod.SQUASH
            : mergeMethod.equals("ff") ? MergeMethod.FAST_FORWARD : MergeMethod.MERGE;
    if (!land(
        pull, method, request.text(squash ? "squash_commit_message" : "merge_commit_message"))) {
      return Reply.saying(405, "405 Method Not Allowed");
    }
    if (squash) {
      squashed.put(pull.number, pull.landed);
    }
    return new Reply(200, json(pull));
  }

  private Map<String, Object> json(Pull pull) {
    boolean made =
        pull.landed != null
            && !pull.landed.equals(pull.head)
            && !pull.landed.equals(squashed.get(pull.number));
    return object(
        "iid",
        pull.number,
        "web_url",
        site() + "/-/merge_requests/" + pull.number,
        "state",
        pull.state == State.OPEN ? "opened" : pull.state.name().toLowerCase(Locale.ROOT),
        "source_project_id",
        pull.fromFork ? 2 : 1,
        "target_project_id",
        1,
        "source_branch",
        pull.branch,
        "target_branch",
        pull.base,
        "sha",
        pull.head,
        "merge_commit_sha",
        made ? pull.landed : null,
        "squash_commit_sha",
        squashed.get(pull.number));
  }

  private Map<String, Object> json(Report job) {
    return object(
        "id",
        job.id(),
        "name",
        job.name(),
        "status",
        job.state(),
        "allow_failure",
        optional.contains(job.name()));
  }

  private Map<String, Object> issue(long number, Ticket ticket) {
    return object(
        "iid",
        number,
        "web_url",
        site() + "/-/issues/" + number,
        "title",
        ticket.title(),
        "description",
        ticket.body().isEmpty() ? null : ticket.body(),
        "author",
        object("username", "reporter"),
        "updated_at",
        "2026-03-02T10:00:00.123+01:00");
  }

  @Override
  public void report(CommitId commit, String check, Forge.Check.State state) {
    add(
        commit.hex(),
        check,
        state == Forge.Check.State.FAILURE ? "failed" : state.name().toLowerCase(Locale.ROOT));
  }
}
