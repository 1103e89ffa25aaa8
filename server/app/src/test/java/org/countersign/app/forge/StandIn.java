package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.forge.Forge.PullRequest.State;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.task.TestForge;
import org.countersign.app.task.TestTeam;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import tools.jackson.databind.JsonNode;

/**
 * What the stand-ins for GitHub and GitLab share: a real repository behind git's own HTTP server,
 * and an API on loopback whose pages hold two items.
 */
public abstract class StandIn implements TestForge, AutoCloseable {
  public static final String TOKEN = "plum-and-quince";

  /**
   * Names a file that gets each exchange as a line of JSON, to hold against an API's description.
   */
  private static final String TRANSCRIPT = System.getenv("COUNTERSIGN_FORGE_TRANSCRIPT");

  private static final int PAGE = 2;

  /** The path is below the API's root, and not decoded. */
  record Request(
      String method, String path, Map<String, String> query, Headers headers, JsonNode body) {
    String text(String member) {
      return body.path(member).asString("");
    }

    boolean hasToken() {
      return ("Bearer " + TOKEN).equals(headers.getFirst("Authorization"));
    }
  }

  record Reply(int status, Object json, Map<String, String> headers) {
    Reply(int status, Object json) {
      this(status, json, Map.of());
    }

    static Reply saying(int status, String message) {
      return new Reply(status, Map.of("message", message));
    }
  }

  static final class Pull {
    long number;
    String branch;
    String base;
    String title;
    String body;
    boolean fromFork;
    State state = State.OPEN;
    String head;
    String landed;
  }

  /** A status, in the forge's own word. */
  record Report(long id, String commit, String name, String state) {}

  /** An aside is what must not become a draft: a pull request there, or a confidential issue. */
  public record Ticket(String title, String body, String label, boolean aside) {}

  /** By number. */
  public final Map<Long, Ticket> tickets = new ConcurrentSkipListMap<>();

  /** Each as its method and path. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  /** Answered before anything else. */
  final Queue<Reply> faults = new ConcurrentLinkedQueue<>();

  final List<Pull> pulls = new CopyOnWriteArrayList<>();
  final List<Report> reports = new CopyOnWriteArrayList<>();
  final GitHttpServer git;
  volatile boolean guarded = true;
  volatile boolean mayWrite = true;

  private final String kind;
  private final String root;
  private final String project;
  private final Path bare;
  private final HttpServer server;

  StandIn(Path bare, String kind, String root, String project) throws IOException {
    this.bare = bare;
    this.kind = kind;
    this.root = root;
    this.project = project;
    git = new GitHttpServer(bare.getParent(), TOKEN, null);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(root, this::handle);
    server.start();
  }

  abstract Reply answer(Request request);

  private synchronized void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> query = new LinkedHashMap<>();
      for (String pair :
          Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
        if (!pair.isEmpty()) {
          query.put(pair.split("=", 2)[0], URLDecoder.decode(pair.split("=", 2)[1], UTF_8));
        }
      }
      Request request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().getRawPath().substring(root.length()),
              query,
              exchange.getRequestHeaders(),
              Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes()));
      requests.add(request.method() + " " + request.path());
      Reply reply = faults.poll();
      if (reply == null) {
        reply = answer(request);
        transcribe(request, reply);
      }
      byte[] bytes = Json.write(reply.json()).getBytes(UTF_8);
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(reply.status(), bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private void transcribe(Request request, Reply reply) throws IOException {
    if (TRANSCRIPT != null) {
      List<Object> line =
          List.of(
              kind,
              request.method(),
              request.path(),
              request.query(),
              request.body(),
              reply.status(),
              reply.json());
      Files.writeString(
          Path.of(TRANSCRIPT),
          Json.write(line) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
  }

  /** Its link to the next page names another path, as GitHub's does. */
  final Reply page(Request request, Stream<?> items, Function<List<?>, Object> whole) {
    List<?> all = items.toList();
    int page = Integer.parseInt(request.query().getOrDefault("page", "1"));
    Map<String, String> next = new LinkedHashMap<>(request.query());
    next.put("page", Integer.toString(page + 1));
    String query =
        next.entrySet().stream()
            .map(each -> each.getKey() + "=" + ForgeHttp.encode(each.getValue()))
            .collect(Collectors.joining("&"));
    return new Reply(
        200,
        whole.apply(all.stream().skip((page - 1L) * PAGE).limit(PAGE).toList()),
        all.size() > page * PAGE
            ? Map.of(
                "Link",
                "<%s/first?page=1>; rel=\"first\", <%1$s/next?%s>; rel=\"next\""
                    .formatted(api(), query))
            : Map.of());
  }

  /** From names and values, which may be null. */
  static Map<String, Object> object(Object... pairs) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int at = 0; at < pairs.length; at += 2) {
      object.put((String) pairs[at], pairs[at + 1]);
    }
    return object;
  }

  final Pull open(String branch, String base, String title, String body) {
    Pull pull = new Pull();
    pull.number = pulls.size() + 1L;
    pull.branch = branch;
    pull.base = base;
    pull.title = title;
    pull.body = body;
    pull.head = git("rev-parse", branch);
    pulls.add(pull);
    return pull;
  }

  /** With the head that its branch has now. */
  final Pull pull(long number) {
    Pull pull = pulls.get((int) number - 1);
    if (pull.state == State.OPEN) {
      pull.head = git("rev-parse", pull.branch);
    }
    return pull;
  }

  /** Newest first. */
  final Stream<Pull> opened(String branch, String base) {
    return pulls.reversed().stream()
        .filter(pull ->
            pull.state == State.OPEN && pull.branch.equals(branch) && pull.base.equals(base))
        .map(pull -> pull(pull.number));
  }

  /** Newest first. */
  final Stream<Map.Entry<Long, Ticket>> labelled(Request request) {
    return List.copyOf(tickets.entrySet()).reversed().stream()
        .filter(each -> each.getValue().label().equals(request.query().get("labels")));
  }

  final Report add(String commit, String name, String state) {
    reports.add(new Report(reports.size() + 1, commit, name, state));
    return reports.getLast();
  }

  final Optional<Report> latest(String commit, String name) {
    return reports.reversed().stream()
        .filter(report -> report.commit().equals(commit) && report.name().equals(name))
        .findFirst();
  }

  /** With git itself. False if it is not open, the protection forbids it, or it cannot be done. */
  final boolean land(Pull pull, MergeMethod method, String message) {
    if (pull.state != State.OPEN
        || (guarded
            && !status(new CommitId(pull.head)).equals(Optional.of(Forge.Check.State.SUCCESS)))) {
      return false;
    }
    String onto = git("rev-parse", pull.base);
    String landed = pull.head;
    if (method != MergeMethod.FAST_FORWARD) {
      String tree = git("merge-tree", "--write-tree", onto, pull.head);
      landed =
          method == MergeMethod.MERGE
              ? git("commit-tree", tree, "-m", message, "-p", onto, "-p", pull.head)
              : git("commit-tree", tree, "-m", message, "-p", onto);
    } else if (!git("merge-base", onto, pull.head).equals(onto)) {
      return false;
    }
    git("update-ref", "refs/heads/" + pull.base, landed, onto);
    pull.landed = landed;
    pull.state = State.MERGED;
    return true;
  }

  final String git(String... arguments) {
    return TestTeam.run(
        bare,
        Stream.concat(
                Stream.of("git", "-c", "user.name=forge", "-c", "user.email=forge@example.org"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  final String site() {
    return "https://git.example.org/" + project;
  }

  private String api() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + root;
  }

  @Override
  public String url() {
    return git.url() + "/" + bare.getFileName();
  }

  @Override
  public Map<String, Object> keys() {
    return Map.of("kind", kind, "api_url", api(), "project", project);
  }

  @Override
  public String token() {
    return TOKEN;
  }

  @Override
  public String personsUrl() {
    return bare.toString();
  }

  @Override
  public Optional<Forge.Check.State> status(CommitId commit) {
    return latest(commit.hex(), Forge.STATUS)
        .map(report -> report.state().replace("failed", "failure").toUpperCase(Locale.ROOT))
        .map(Forge.Check.State::valueOf);
  }

  @Override
  public synchronized String body(long pullRequest) {
    return pull(pullRequest).body;
  }

  @Override
  public synchronized boolean isOpen(long pullRequest) {
    return pull(pullRequest).state == State.OPEN;
  }

  @Override
  public synchronized boolean merge(long pullRequest) {
    return land(pull(pullRequest), MergeMethod.SQUASH, "By hand");
  }

  @Override
  public void unprotect() {
    guarded = false;
  }

  @Override
  public synchronized void close(long pullRequest) {
    pull(pullRequest).state = State.CLOSED;
  }

  @Override
  public void close() {
    server.stop(0);
    git.close();
  }
}
