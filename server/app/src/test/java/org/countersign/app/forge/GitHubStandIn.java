package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.countersign.app.forge.Forge.PullRequest.State;
import org.countersign.app.forge.StandIn.Reply;
import org.countersign.app.forge.StandIn.Report;
import org.countersign.app.gateway.Ticket;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.authority.Request;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import tools.jackson.databind.JsonNode;

/** The parts of GitHub's REST API that the server uses, at the path that Enterprise Server has. */
public final class GitHubStandIn extends StandIn {
  public static final String PROJECT = "NorthWorks/App";

  private static final int APP = 4711;
  private static final String REPOSITORY = "/repos/" + PROJECT;
  private static final KeyPair KEY = newKey();

  /** The check runs, each with its conclusion, or else its status. */
  final List<Report> runs = new CopyOnWriteArrayList<>();

  final Map<String, String> permissions =
      new HashMap<>(
          Map.of(
              "contents",
              "write",
              "pull_requests",
              "write",
              "statuses",
              "write",
              "checks",
              "read"));

  private boolean app;

  public GitHubStandIn(Path bare) throws IOException {
    super(bare, "github", "/api/v3", PROJECT);
  }

  /** Has the team file name the App, and the secret hold its key. */
  GitHubStandIn forApp() {
    app = true;
    return this;
  }

  @Override
  public Map<String, Object> keys() {
    Map<String, Object> keys = new HashMap<>(super.keys());
    if (app) {
      keys.put("app_id", APP);
    }
    return keys;
  }

  @Override
  public String token() {
    return app ? pem(KEY) : TOKEN;
  }

  static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  /** As GitHub hands it out: PKCS #1. */
  static String pem(KeyPair key) {
    byte[] der =
        PrivateKeyInfo.getInstance(key.getPrivate().getEncoded()).getPrivateKey().getOctets();
    return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
        .formatted("RSA PRIVATE KEY", Base64.getMimeEncoder().encodeToString(der));
  }

  @Override
  Reply answer(Request request) {
    if (!"2022-11-28".equals(request.headers().getFirst("X-GitHub-Api-Version"))) {
      return Reply.saying(400, "Not a supported version");
    }
    String path = request.path().replace(REPOSITORY, "");
    if (path.equals("/installation") || path.equals("/app/installations/9/access_tokens")) {
      return asApp(request);
    }
    if (!request.hasToken()) {
      return Reply.saying(401, "Bad credentials");
    }
    String id = path.replaceFirst("^/\\w+/([0-9a-f]+).*", "$1");
    return switch (request.method() + " " + path.replaceFirst("^(/\\w+)/[0-9a-f]+", "$1/ID")) {
      case "GET " ->
          new Reply(
              200,
              object(
                  "id",
                  1,
                  "full_name",
                  PROJECT,
                  "permissions",
                  object("pull", true, "push", mayWrite, "admin", false)));
      case "GET /pulls" ->
          page(
              request,
              opened(
                      request.query().get("head").replace("NorthWorks:", ""),
                      request.query().get("base"))
                  .map(this::simple),
              list -> list);
      case "POST /pulls" ->
          opened(request.text("head"), request.text("base")).anyMatch(pull -> !pull.fromFork)
              ? Reply.saying(422, "Validation Failed")
              : edit(201, open(request.text("head"), request.text("base"), "", ""), request);
      case "GET /pulls/ID" -> new Reply(200, whole(pull(Long.parseLong(id))));
      case "PATCH /pulls/ID" -> edit(200, pull(Long.parseLong(id)), request);
      case "PUT /pulls/ID/merge" -> mergeAsAsked(pull(Long.parseLong(id)), request);
      case "POST /statuses/ID" ->
          request.text("description").length() > 140
              ? Reply.saying(422, "Validation Failed")
              : new Reply(201, json(add(id, request.text("context"), request.text("state"))));
      case "GET /commits/ID/status" ->
          page(
              request,
              reports.stream()
                  .filter(each -> latest(id, each.name()).equals(Optional.of(each)))
                  .map(GitHubStandIn::json),
              list -> object("sha", id, "statuses", list));
      case "GET /commits/ID/check-runs" ->
          page(
              request,
              runs.stream().filter(run -> run.commit().equals(id)).map(GitHubStandIn::run),
              list -> object("total_count", runs.size(), "check_runs", list));
      case "GET /issues" ->
          page(
              request,
              labelled(request).map(each -> issue(each.getKey(), each.getValue())),
              list -> list);
      default -> Reply.saying(404, "Not Found");
    };
  }

  private Reply asApp(Request request) {
    if (!isApps(request.headers().getFirst("Authorization").replace("Bearer ", ""))) {
      return Reply.saying(401, "A JSON web token could not be decoded");
    }
    if (request.method().equals("GET")) {
      return new Reply(200, object("id", 9));
    }
    return request.body().path("repositories").toString().equals("[\"App\"]")
        ? new Reply(
            201,
            object(
                "token",
                TOKEN,
                "expires_at",
                Instant.now().plusSeconds(3600),
                "permissions",
                permissions))
        : Reply.saying(422, "Validation Failed");
  }

  /** With the JDK alone, and so not with the library that signs. */
  private static boolean isApps(String jwt) {
    String[] parts = jwt.split("\\.", -1);
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initVerify(KEY.getPublic());
      signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
      JsonNode claims = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts[1]));
      long life = claims.path("exp").asLong() - claims.path("iat").asLong();
      return signature.verify(Base64.getUrlDecoder().decode(parts[2]))
          && Json.MAPPER
              .readTree(Base64.getUrlDecoder().decode(parts[0]))
              .path("alg")
              .asString()
              .equals("RS256")
          && claims.path("iss").asInt() == APP
          && claims.path("exp").asLong() > Instant.now().getEpochSecond()
          && life > 0
          && life <= 600;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private Reply edit(int status, Pull pull, Request request) {
    if (request.text("title").length() > 256 || request.text("body").length() > 65_536) {
      return Reply.saying(422, "Validation Failed");
    }
    pull.title = request.body().path("title").asString(pull.title);
    pull.body = request.body().path("body").asString(pull.body);
    if (request.text("state").equals("closed") && pull.state == State.OPEN) {
      pull.state = State.CLOSED;
    }
    return new Reply(status, whole(pull));
  }

  private Reply mergeAsAsked(Pull pull, Request request) {
    if (request.body().has("sha") && !request.text("sha").equals(pull.head)) {
      return Reply.saying(409, "Head branch was modified. Review and try the merge again.");
    }
    MergeMethod method = MergeMethod.valueOf(request.text("merge_method").toUpperCase(Locale.ROOT));
    return land(
            pull, method, request.text("commit_title") + "\n\n" + request.text("commit_message"))
        ? new Reply(
            200,
            object(
                "sha", pull.landed, "merged", true, "message", "Pull Request successfully merged"))
        : Reply.saying(405, "Pull Request is not mergeable");
  }

  private Map<String, Object> simple(Pull pull) {
    return object(
        "number",
        pull.number,
        "html_url",
        site() + "/pull/" + pull.number,
        "state",
        pull.state == State.OPEN ? "open" : "closed",
        "merge_commit_sha",
        Objects.toString(pull.landed, "7".repeat(40)),
        "head",
        object("ref", pull.branch, "sha", pull.head, "repo", object("id", pull.fromFork ? 2 : 1)),
        "base",
        object("ref", pull.base, "repo", object("id", 1)));
  }

  private Map<String, Object> whole(Pull pull) {
    Map<String, Object> json = simple(pull);
    json.put("merged", pull.state == State.MERGED);
    return json;
  }

  private static Map<String, Object> json(Report status) {
    return object("id", status.id(), "context", status.name(), "state", status.state());
  }

  private static Map<String, Object> run(Report run) {
    boolean ended = !Set.of("queued", "in_progress", "waiting").contains(run.state());
    return object(
        "id",
        run.id(),
        "name",
        run.name(),
        "status",
        ended ? "completed" : run.state(),
        "conclusion",
        ended ? run.state() : null);
  }

  private Map<String, Object> issue(long number, Ticket ticket) {
    Map<String, Object> json =
        object(
            "number",
            number,
            "html_url",
            site() + "/issues/" + number,
            "title",
            ticket.title(),
            "body",
            ticket.body().isEmpty() ? null : ticket.body(),
            "user",
            object("login", "reporter"),
            "updated_at",
            "2026-03-02T10:00:00Z");
    if (ticket.aside()) {
      json.put("pull_request", object("html_url", site() + "/pull/" + number));
    }
    return json;
  }

  /** As a check run that is run again. */
  @Override
  public void report(CommitId commit, String check, Forge.Check.State state) {
    runs.removeIf(run -> run.commit().equals(commit.hex()) && run.name().equals(check));
    String word =
        state == Forge.Check.State.PENDING ? "queued" : state.name().toLowerCase(Locale.ROOT);
    runs.add(new Report(runs.size() + 1, commit.hex(), check, word));
  }
}
