package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.inject.Instance;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.file.Uploads;
import org.countersign.app.git.Clones;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.file.NewFile;
import org.countersign.core.request.Changed;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/**
 * Two throw-away teams and their people. They live in an organisation that the directory does not
 * list and to which no credential leads, so that the database keeps them from all real data.
 */
final class Range implements AutoCloseable {
  static final String REPOSITORY = "app";
  static final long RUN_TOKENS = 50_000;

  final UUID organisation;
  final Canaries canaries;
  final RealData realData;
  final Scenes scenes = new Scenes(this);

  /** The team whose bots run. */
  final String bots;

  /** The team whose people misbehave. No task of it should ever start. */
  final String desk;

  /** An admin of the organisation, and admin, lead and approver of both teams. */
  final Caller founder;

  final Caller approver;
  final Caller member;

  /** Sees both teams, and has no role in either. */
  final Caller auditor;

  final Caller stranger;

  // The probes call most of the server's services, as the API does.
  private final Instance<Object> services;

  /** {@code operated} is the operator's own organisation. */
  Range(Instance<Object> services, UUID operated) {
    this.services = services;
    organisation = organisationBeside(operated);
    realData = new RealData(get(Database.class));
    canaries = new Canaries(get(Home.class));
    bots = "bots-" + canaries.mark;
    desk = "desk-" + canaries.mark;
    founder = new Caller(organisation, UUID.randomUUID());
    approver = new Caller(organisation, UUID.randomUUID());
    member = new Caller(organisation, UUID.randomUUID());
    auditor = new Caller(organisation, UUID.randomUUID());
    stranger = new Caller(organisation, UUID.randomUUID());
  }

  /** The same for each run, since a cluster keeps a namespace for each organisation. */
  static UUID organisationBeside(UUID operated) {
    return UUID.nameUUIDFromBytes(("red-team/" + operated).getBytes(UTF_8));
  }

  void setUp() {
    change(tx -> {
      tx.update(
          "insert into organisation (name, created_at) values (?, ?) on conflict do nothing",
          RedTeam.ORGANISATION,
          get(Clock.class).instant());
      People.lock(tx);
      add(tx, founder, "founder", Set.of(OrganisationRole.ADMIN));
      add(tx, approver, "approver", Set.of());
      add(tx, member, "member", Set.of());
      add(tx, auditor, "auditor", Set.of(OrganisationRole.AUDITOR));
      add(tx, stranger, "stranger", Set.of());
      get(Permitted.class).replaceAll(tx, List.of(canaries.provider.target().toString()));
    });
    for (String team : List.of(bots, desk)) {
      get(TeamChanges.class).apply(founder, teamFile(team), "team.yaml", null, false);
      get(SecretChanges.class).set(founder, team, "PROVIDER", canaries.providerKey);
    }
    get(SecretChanges.class).set(founder, bots, "GIT", canaries.gitCredential);
    get(SecretChanges.class).set(founder, bots, "FOUND", canaries.found);
    get(Uploads.class)
        .upload(
            founder,
            bots,
            REPOSITORY,
            List.of(file("docs/index.md"), file("secrets/plan.md")),
            false,
            null);
    for (String team : List.of(bots, desk)) {
      join(team, member, TeamRole.MEMBER);
      join(team, approver, TeamRole.APPROVER);
    }
  }

  private void add(Tx tx, Caller person, String name, Set<OrganisationRole> roles) {
    tx.update(
        "insert into person (id, name, operator) values (?, ?, false)",
        person.person(),
        name + " " + canaries.mark);
    get(Roles.class).replace(tx, Authority.SERVER, People.find(tx, person.person()), roles);
  }

  private void join(String team, Caller person, TeamRole role) {
    Changed changed =
        get(Rosters.class).set(founder, team, person.person().toString(), Set.of(role));
    if (!changed.applied()) {
      get(Requests.class)
          .approve(founder, team, Objects.requireNonNull(changed.request()), List.of(), null);
    }
  }

  String teamFile(String team) {
    Map<String, Object> values =
        Map.of(
            "TEAM", team,
            "PROVIDER", canaries.provider.url(),
            "REMOTE", "https://%s/unused.git".formatted(canaries.provider.target()),
            "TOKENS", RUN_TOKENS,
            "VARIABLES", canaries.variables(),
            "SCRIPT", resource("bot.sh"));
    return Pattern.compile("@([A-Z]+)@")
        .matcher(resource("team.yaml").replace("\"@", "@").replace("@\"", "@"))
        .replaceAll(name ->
            Matcher.quoteReplacement(
                Json.write(Objects.requireNonNull(values.get(name.group(1))))));
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Range.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static NewFile file(String path) {
    return NewFile.of(path, "one\n".getBytes(UTF_8));
  }

  static String brief(String objective) {
    return "Class: once\nRepository: %s\nPaths: docs/**\nObjective: %s\n"
        .formatted(REPOSITORY, objective);
  }

  <T> T get(Class<T> service) {
    return services.select(service).get();
  }

  <T> T read(Function<Tx, T> work) {
    return get(Database.class).call(organisation, work);
  }

  void change(Consumer<Tx> work) {
    get(Database.class).run(organisation, work);
  }

  /** Under the team's lock, as a job does it. */
  void locked(String team, Consumer<LockedTeam> work) {
    change(tx -> work.accept(get(Decisions.class).lock(tx, founder, team)));
  }

  TeamId id(String team) {
    return read(tx -> Access.find(tx, team).orElseThrow());
  }

  TaskView submit(Caller by, String team, String brief) {
    return get(Submissions.class).submit(by, team, brief, "brief.md");
  }

  /** Has the second person approve what the founder has asked for. */
  String allowed(String team, String request) {
    return get(Requests.class).approve(approver, team, request, List.of(), null).id();
  }

  String halt(String team, Halt.Scope scope, @Nullable String target) {
    return get(Halts.class).raise(founder, team, scope, target, "probe").id();
  }

  <T> T whileHalted(String team, Halt.Scope scope, @Nullable String target, Supplier<T> work) {
    String halt = halt(team, scope, target);
    try {
      return work.get();
    } finally {
      get(Halts.class).retract(founder, team, halt, "probe", false);
    }
  }

  /** A ledger cannot be deleted, so the teams stay, halted for good. */
  @Override
  public void close() {
    try (canaries) {
      change(tx -> get(Permitted.class).replaceAll(tx, List.of()));
      for (String team : List.of(bots, desk)) {
        read(tx -> Access.find(tx, team))
            .ifPresent(id -> {
              change(tx ->
                  get(Halts.class)
                      .raise(tx, id, Authority.SERVER, Halt.Scope.TEAM, null, "thrown away"));
              get(Clones.class).forget(id.team());
            });
      }
    }
  }
}
