package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.CommitId;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.flow.Progress;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.RequestView;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Applied;
import org.jspecify.annotations.Nullable;

/** A team with a bare remote and shell scripts as bots, whose jobs the test runs itself. */
public final class TestTeam {
  public static final String BRIEF = "Paths: docs/**\nObjective: Write a note.";
  public static final String APPROVE = verdict("approve");

  public final Caller first;
  public final String name;
  public String worker = "echo $COUNTERSIGN_COMMIT $$ >> docs/note.md";
  public String reviewer = APPROVE;
  public final Map<String, Object> repository =
      new HashMap<>(Map.of("name", "app", "gate", "true"));
  public final Map<String, Object> workerKeys = new HashMap<>();
  public final Map<String, Object> reviewerKeys = new HashMap<>();
  public final Map<String, Object> teamKeys = new HashMap<>();
  public final Map<String, Object> authority = new HashMap<>();

  /** The script of the security bot, if the team has one. */
  public @Nullable String security;

  public final Map<String, Object> securityKeys = new HashMap<>();

  /** The script of the planner, if the team has one. */
  public @Nullable String planner;

  public final List<Map<String, Object>> moreBots = new ArrayList<>();
  public final List<Map<String, Object>> moreRepositories = new ArrayList<>();

  private final Path folder;

  /** In an organisation of its own. */
  public TestTeam(Path folder) {
    this(
        folder,
        "core",
        Services.newPerson(TestDatabase.newOrganisation(get(Database.class)), true));
  }

  public TestTeam(Path parent, String name, Caller first) {
    this.first = first;
    this.name = name;
    folder = parent.resolve(name);
    run(
        parent,
        "sh",
        "-c",
        "mkdir -p $0/seed/docs && cd $0/seed && echo one > docs/index.md && echo plum > private.txt && git init -q -b main"
            + " && git add . && git -c user.name=t -c user.email=t@example.org commit -qm First && git clone -q --bare . ../remote.git",
        name);
    repository.put("url", folder.resolve("remote.git").toString());
  }

  /** Has the server keep its repository, with no gate command. */
  public TestTeam kept() {
    repository.keySet().removeAll(List.of("url", "gate"));
    repository.put("kept", true);
    return this;
  }

  public static String verdict(String verdict) {
    return "printf '{\"verdict\":\""
        + verdict
        + "\",\"commit\":\"%s\",\"findings\":[\"A finding.\"]}' $COUNTERSIGN_COMMIT > $COUNTERSIGN_RESULT";
  }

  public static void refuses(String code, ThrowingCallable act) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  public Applied apply() {
    Map<String, Object> file = new HashMap<>(teamKeys);
    List<Map<String, Object>> repositories = new ArrayList<>(List.of(repository));
    repositories.addAll(moreRepositories);
    file.putAll(Map.of("name", name, "repositories", repositories, "authority", authority));
    List<Map<String, Object>> bots =
        new ArrayList<>(
            List.of(
                bot("coder", "worker", worker, workerKeys),
                bot("checker", "review", reviewer, reviewerKeys)));
    if (security != null) {
      bots.add(bot("warden", "security", security, securityKeys));
    }
    if (planner != null) {
      bots.add(bot("architect", "planner", planner, Map.of()));
    }
    bots.addAll(moreBots);
    file.put("bots", bots);
    return get(TeamChanges.class).apply(first, Json.write(file), "team.yaml", null, false);
  }

  private static Map<String, Object> bot(
      String name, String role, String script, Map<String, Object> keys) {
    Map<String, Object> bot = new HashMap<>(keys);
    bot.putAll(Map.of("name", name, "role", role, "harness", "command"));
    bot.put("command", List.of("sh", "-c", script));
    return bot;
  }

  /** Pushes what the script changes to the remote, on top of all that is there. */
  public void push(String script) {
    run(
        folder.resolve("seed"),
        "sh",
        "-ec",
        "git pull -q ../remote.git main; %s; git add -Af; git -c user.name=t -c user.email=t@example.org commit -qm More; git push -q ../remote.git main"
            .formatted(script));
  }

  /** What the task's runs of one kind have printed. */
  public String log(String id, RunView.Kind kind) {
    List<UUID> runs =
        task(id).runs().stream().filter(run -> run.kind() == kind).map(RunView::id).toList();
    return get(Tasks.class).logs(first, name, id, 0).chunks().stream()
        .filter(chunk -> runs.contains(chunk.run()))
        .map(LogPage.Chunk::text)
        .collect(joining());
  }

  /** Requires that the task gets ready. */
  public String ready(String brief) {
    TaskView task = drain(submit(brief));
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    return task.id();
  }

  /** Joins a team of one. */
  public Caller join(TeamRole... roles) {
    Caller person = Services.newPerson(first.organisation(), false);
    assertThat(
            get(Rosters.class)
                .set(first, name, person.person().toString(), Set.of(roles))
                .applied())
        .isTrue();
    return person;
  }

  public String submit(String brief) {
    return get(Submissions.class).submit(first, name, brief, "brief.md").id();
  }

  public TaskView task(String id) {
    return get(Tasks.class).get(first, name, id);
  }

  public List<Job> takeJobs() {
    return Services.takeJobs(first.organisation());
  }

  /** Runs the jobs that are queued now. */
  public void step() {
    takeJobs().forEach(get(TaskJobs.class)::perform);
  }

  public TaskView drain(String id) {
    for (int jobs = 0; task(id).state().isMoving(); jobs++) {
      assertThat(jobs).isLessThan(40);
      step();
    }
    return task(id);
  }

  public void approve(Caller by, String id) {
    get(TaskApprovals.class).approve(by, name, id, task(id).head().hex(), null);
  }

  public RequestView allow(Caller by, String request) {
    return get(Requests.class).approve(by, name, request, List.of(), null);
  }

  public RequestView request(String id) {
    return get(Requests.class).get(first, name, id);
  }

  public HaltView halt(Halt.Scope scope, String target) {
    return get(Halts.class).raise(first, name, scope, target, "An incident.");
  }

  public HaltView retract(HaltView halt) {
    return get(Halts.class).retract(first, name, halt.id(), "It is over.", false);
  }

  public List<StepView> steps(String id) {
    return get(Tasks.class).steps(first, name, id);
  }

  public List<String> kinds(String id) {
    return steps(id).stream().map(StepView::kind).toList();
  }

  /** Requires that the task merges, and that its evidence verifies. */
  public Verification merged(String id) {
    assertThat(drain(id).state()).as(task(id).reason()).isEqualTo(TaskState.MERGED);
    Verification verification =
        EvidenceVerifier.verify(
            get(Tasks.class).evidence(first, name, id).getBytes(UTF_8),
            VerifierKey.parse(get(Teams.class).ledgerKey(first, name)));
    assertThat(verification.problems()).isEmpty();
    return verification;
  }

  public int merges() {
    return Integer.parseInt(remoteGit("rev-list", "--merges", "--count", "main"));
  }

  public String remoteGit(String... arguments) {
    return run(
        folder.resolve("remote.git"),
        Stream.concat(Stream.of("git"), Stream.of(arguments)).toArray(String[]::new));
  }

  public int asOwner(String sql, Object... parameters) {
    return TestDatabase.asOwner(get(Home.class), first.organisation(), sql, parameters);
  }

  /** As the database's owner. Under any chain but "authority", the ledger cannot be read. */
  public void refileFirstEntry(String chain) {
    asOwner(
        "update ledger_entry set chain = ? where leaf = 0 and team_id = (select id from team where organisation_id = ? and name = ?)",
        chain,
        first.organisation(),
        name);
  }

  /** As the database's owner. */
  public void editProgress(String id, String from, String to) {
    assertThat(
            asOwner(
                "update task set progress = replace(progress, ?, ?) where organisation_id = ? and 'T-' || number = ? and strpos(progress, ?) > 0",
                from,
                to,
                first.organisation(),
                id,
                from))
        .isOne();
  }

  /** As the database's owner. */
  public void claimAuthorisedMerge(String id) {
    CommitId base = task(id).base();
    Progress.Merge merge =
        new Progress.Merge(new Delivery(Delivery.Mode.MERGE, "main", base), base);
    editProgress(id, "\"authorised\":null", "\"authorised\":" + Json.write(merge));
  }

  public static String run(Path where, String... command) {
    try {
      Process process =
          new ProcessBuilder(command).directory(where.toFile()).redirectErrorStream(true).start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      assertThat(process.waitFor()).as(out).isZero();
      return out;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
