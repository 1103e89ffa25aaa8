package org.countersign.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.task.TaskView;
import tools.jackson.databind.JsonNode;

/** A team with a bare remote, a person's clone of it, and shell scripts as its bots. */
public final class SampleTeam {
  public static final String BRIEF =
      "Paths: docs/**\nObjective: Write a note.\nAcceptance criteria:\n- It exists.\n";
  public static final String APPROVE = verdict("approve", "$COUNTERSIGN_COMMIT", "");
  private static final AtomicInteger COUNT = new AtomicInteger();

  public final String name;

  /** The parts of the team file, which a test changes before {@link #apply}. */
  public final Map<String, Object> file = new LinkedHashMap<>();

  public final Map<String, Object> repository = new LinkedHashMap<>();
  public final Map<String, Object> worker = new LinkedHashMap<>();
  public final Map<String, Object> reviewer = new LinkedHashMap<>();

  private final Installation installation;
  private final Path folder;

  public SampleTeam(Installation installation) {
    this(installation, "team-" + COUNT.incrementAndGet());
  }

  SampleTeam(Installation installation, String name) {
    this.name = name;
    this.installation = installation;
    folder = installation.folder().resolve(name);
    write(workingCopy().resolve("README.md"), "A sample.\n");
    gitIn(folder, "init", "--bare", "-b", "main", remote().toString());
    git("init", "-b", "main");
    git("remote", "add", "origin", remote().toString());
    push("docs/index.md", "one\ntwo\nthree\n");
    repository.putAll(Map.of("name", "app", "url", remote().toString(), "gate", "true"));
    worker.putAll(Map.of("name", "coder", "role", "worker", "harness", "command"));
    reviewer.putAll(Map.of("name", "checker", "role", "review", "harness", "command"));
    file.putAll(
        Map.of(
            "name", name, "repositories", List.of(repository), "bots", List.of(worker, reviewer)));
    worker("echo more >> docs/note.md").reviewer(APPROVE);
  }

  /** Shell that writes a reviewer's result. */
  public static String verdict(String verdict, String commit, String finding) {
    return "printf '{\"verdict\":\"%s\",\"commit\":\"%%s\",\"findings\":[%s]}' \"%s\" > \"$COUNTERSIGN_RESULT\""
        .formatted(verdict, finding.isEmpty() ? "" : '"' + finding + '"', commit);
  }

  /** One task of a goal's plan. */
  public static String planned(String name, String paths, String depends, String objective) {
    return """
    Task: %s
    Paths: %s
    Depends: %s
    Objective: %s
    Acceptance criteria:
    - The tests pass.
    Scope: These files.
    Out of scope: All others.
    Inputs: None.
    Constraints: None.
    Expected output: The change.

    """
        .formatted(name, paths, depends, objective);
  }

  /** A worker's question that offers options. */
  public static String options(String question, String... options) {
    return "echo '%s' > \"$COUNTERSIGN_RESULT\""
        .formatted(
            Json.write(Map.of("status", "question", "summary", question, "options", options)));
  }

  /** Shell that writes a worker's result. */
  public static String status(String status, String summary, String... flags) {
    String json = Json.write(Map.of("status", status, "summary", summary, "flags", List.of(flags)));
    return "printf %%s '%s' > \"$COUNTERSIGN_RESULT\"".formatted(json.replace("'", "'\\''"));
  }

  public SampleTeam worker(String script) {
    worker.put("command", List.of("sh", "-c", script));
    return this;
  }

  public SampleTeam reviewer(String script) {
    reviewer.put("command", List.of("sh", "-c", script));
    return this;
  }

  /** Adds a bot, and returns its keys. */
  public Map<String, Object> bot(String botName, String role) {
    Map<String, Object> bot = new LinkedHashMap<>(Map.of("name", botName, "role", role));
    file.put("bots", Stream.concat(((List<?>) file.get("bots")).stream(), Stream.of(bot)).toList());
    return bot;
  }

  /** Has the server keep its repository, with no gate command. */
  public SampleTeam kept(String name) {
    repository.clear();
    repository.putAll(Map.of("name", name, "kept", true));
    return this;
  }

  public SampleTeam gate(String command) {
    repository.put("gate", command);
    return this;
  }

  /** Gives the worker a provider, whose key is the secret {@code MAIN_KEY}. */
  public SampleTeam provider(Object baseUrl) {
    file.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "anthropic",
                "base_url",
                baseUrl.toString(),
                "key_secret",
                "MAIN_KEY")));
    worker.put("provider", "main");
    return this;
  }

  public SampleTeam apply() {
    installation
        .cli("apply", write(folder.resolve("team.yaml"), Json.write(file)).toString())
        .exits(0);
    return this;
  }

  public SampleTeam secret(String secret, String value) {
    installation.cliWithInput(value + "\n", "secret", "set", secret, "--team", name).exits(0);
    return this;
  }

  public Path folder() {
    return folder;
  }

  public Path remote() {
    return folder.resolve("remote.git");
  }

  /** A person's own clone. */
  public Path workingCopy() {
    return folder.resolve("clone");
  }

  /** A command of this team, with {@code --json}. */
  public Ran cli(String... arguments) {
    return installation.cli(
        Stream.concat(Stream.of(arguments), Stream.of("--team", name, "--json"))
            .toArray(String[]::new));
  }

  public Ran trySubmit(String brief) {
    return cli(
        "task",
        "submit",
        write(Path.of(folder + "/brief-" + COUNT.incrementAndGet() + ".md"), brief).toString());
  }

  /** Returns the task's id at once. */
  public String submit(String brief) {
    return trySubmit(brief).exits(0).json().path("id").asString();
  }

  public TaskView show(String id) {
    return Json.read(cli("task", "show", id).exits(0).out(), TaskView.class);
  }

  /** Waits until the task needs a person, or is over. */
  public TaskView settled(String id) {
    Installation.await("an ending of " + id, () -> !show(id).state().isMoving());
    return show(id);
  }

  public TaskView run(String brief) {
    return settled(submit(brief));
  }

  /** Approves the head, and waits for the outcome. */
  public TaskView approve(TaskView task) {
    return act(task, "approve", "--commit", String.valueOf(task.head()));
  }

  /** Runs a {@code task} command on the task, and waits for what comes of it. */
  public TaskView act(TaskView task, String verb, String... options) {
    cli(Stream.concat(Stream.of("task", verb, task.id()), Stream.of(options))
            .toArray(String[]::new))
        .exits(0);
    return settled(task.id());
  }

  public String logs(String id) {
    return installation.cli("task", "logs", id, "--team", name).exits(0).out();
  }

  public List<String> entryKinds(String id) {
    String steps = installation.api("GET", "/teams/" + name + "/tasks/" + id + "/steps", "").body();
    return Json.MAPPER
        .readTree(steps)
        .path("steps")
        .valueStream()
        .map(step -> step.path("kind").asString())
        .toList();
  }

  public Path evidence(String id) {
    Path out = folder.resolve(id + ".evidence.json");
    cli("task", "evidence", id, "--out", out.toString()).exits(0);
    return out;
  }

  public Path key() {
    return write(
        folder.resolve("key"), installation.cli("ledger", "key", "--team", name).exits(0).out());
  }

  public Ran verify(Path evidence) {
    return installation.cli("verify", evidence.toString(), "--key", key().toString(), "--json");
  }

  /** A person commits a file, and pushes it to main. */
  public SampleTeam push(String path, String content) {
    if (!remoteGit("branch").isEmpty()) {
      git("pull", "--ff-only", "origin", "main");
    }
    write(workingCopy().resolve(path), content);
    git("add", "-A");
    git("commit", "-m", "Change " + path);
    git("push", "origin", "main");
    return this;
  }

  public String git(String... arguments) {
    return gitIn(workingCopy(), arguments);
  }

  public String remoteGit(String... arguments) {
    return gitIn(remote(), arguments);
  }

  public static String gitIn(Path where, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "git",
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.org",
                "-c",
                "core.quotePath=false"));
    command.addAll(List.of(arguments));
    return Ran.program(where, Map.of("GIT_CONFIG_GLOBAL", "/dev/null"), command)
        .exits(0)
        .out()
        .strip();
  }

  public static Path write(Path file, String content) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each adds the other's card, under its team's name. Both must be teams of one. */
  public SampleTeam pairWith(SampleTeam other, String... terms) {
    addPeer(other, terms);
    other.addPeer(this, terms);
    return this;
  }

  /** Sends the text to a peer, with the words that follow {@code envelope send}. */
  public SampleTeam send(String kind, String text, String... options) {
    Path file = write(folder().resolve("letter.md"), text);
    cli(Stream.concat(Stream.of("envelope", "send", kind, file.toString()), Stream.of(options))
            .toArray(String[]::new))
        .exits(0);
    return this;
  }

  /** Takes what waits for a peer there, as a file. */
  public void carryTo(SampleTeam peer) {
    String file = folder().resolve("mail-" + COUNT.incrementAndGet() + ".jsonl").toString();
    cli("envelope", "export", peer.name, "--out", file).exits(0);
    peer.cli("envelope", "import", file).exits(0);
  }

  /** This side's half of a pairing. */
  public void addPeer(SampleTeam other, String... terms) {
    cli("peer", "init").exits(0);
    JsonNode theirs = other.cli("peer", "init").exits(0).json();
    Path card = write(folder().resolve(other.name + ".card"), theirs.path("card").asString());
    cli(Stream.concat(
                Stream.of(
                    "peer",
                    "add",
                    card.toString(),
                    "--fingerprint",
                    theirs.path("fingerprint").asString()),
                Stream.of(terms))
            .toArray(String[]::new))
        .exits(0);
  }
}
