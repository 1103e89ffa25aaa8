package org.countersign.app.team;

import jakarta.inject.Inject;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.forge.Forges;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Remote;
import org.countersign.app.git.Tip;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.team.Auth;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.ConnectionReport.Kind;
import org.countersign.core.team.ConnectorSpec;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.gateway.ConnectorAccess;
import org.countersign.gateway.ConnectorProbe;
import org.countersign.gateway.ModelAccess;
import org.countersign.gateway.ProviderProbe;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * Tries whether the server gets through to a team's repositories, providers and connectors. It
 * takes the right to apply the team's file, obeys the same permits, and stores nothing.
 */
@Service
public final class Connections {
  /**
   * Which to try: all, unless one of any kind is named.
   *
   * @param secret in place of the stored one, for the one that is named
   */
  public record Choice(
      @Nullable String repository,
      @Nullable String provider,
      @Nullable String connector,
      @Nullable String secret) {
    public Choice(@Nullable String repository, @Nullable String provider, @Nullable String secret) {
      this(repository, provider, null, secret);
    }

    private long named() {
      return Stream.of(repository, provider, connector).filter(Objects::nonNull).count();
    }

    @Override
    public String toString() {
      return "Choice[repository=%s, provider=%s]".formatted(repository, provider);
    }
  }

  /** Who asks, and for which team if it exists. The operator permits what they name. */
  private record Leave(@Nullable TeamId team, boolean operator, Permits permits) {
    boolean covers(Target target) {
      return operator || permits.covers(target);
    }

    void require(List<String> entries) {
      if (!operator) {
        permits.require(entries);
      }
    }
  }

  private final Database database;
  private final Decisions decisions;
  private final Operators operators;
  private final Permitted permitted;
  private final Secrets secrets;
  private final Clones clones;
  private final Forges forges;
  private final Uplink uplink;

  @Inject
  Connections(
      Database database,
      Decisions decisions,
      Operators operators,
      Permitted permitted,
      Secrets secrets,
      Clones clones,
      Forges forges,
      Uplink uplink) {
    this.forges = forges;
    this.database = database;
    this.decisions = decisions;
    this.operators = operators;
    this.permitted = permitted;
    this.secrets = secrets;
    this.clones = clones;
    this.uplink = uplink;
  }

  /** Those of the policy in force, exactly as a task would reach them. */
  public List<ConnectionReport> test(Caller caller, String team, Choice choice) {
    TeamSpec policy =
        database.call(
            caller.organisation(), tx -> decisions.policy(tx, Access.team(tx, caller, team)));
    Leave leave = leave(caller, policy.name());
    return test(new Leave(leave.team(), false, leave.permits()), policy, choice);
  }

  /** Those of a policy that is not applied, as a task would reach them once it is. */
  public List<ConnectionReport> test(Caller caller, TeamSpec policy, Choice choice) {
    return test(leave(caller, policy.name()), policy, choice);
  }

  /** For the doctor, which has made sure of its caller: a team's providers or its repositories. */
  public List<ConnectionReport> testAll(TeamId team, Kind kind) {
    TeamSpec policy = database.call(team.organisation(), tx -> decisions.policy(tx, team));
    Leave leave = new Leave(team, false, permitted.of(team.organisation()));
    Stream<Choice> choices =
        kind == Kind.PROVIDER
            ? policy.providers().stream().map(each -> new Choice(null, each.name(), null))
            : policy.repositories().stream().map(each -> new Choice(each.name(), null, null));
    return choices.flatMap(choice -> test(leave, policy, choice).stream()).toList();
  }

  private Leave leave(Caller caller, String teamName) {
    Permits permits = permitted.of(caller.organisation());
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.find(tx, teamName).orElse(null);
          if (team == null) {
            Roles.requireAdmin(tx, caller);
          } else {
            decisions.require(
                decisions.standing(tx, Access.team(tx, caller, teamName)),
                caller.actor(),
                new Act.Hold(TeamRole.ADMIN));
          }
          return new Leave(team, operators.includes(tx, caller), permits);
        });
  }

  private List<ConnectionReport> test(Leave leave, TeamSpec policy, Choice choice) {
    boolean all = choice.named() == 0;
    if (choice.secret() != null && choice.named() != 1) {
      throw Refusal.badInput(
          "bad-request",
          "A secret belongs to one address.",
          "Name one repository or one provider.");
    }
    List<RepositorySpec> repositories =
        all
            ? policy.repositories()
            : Stream.ofNullable(choice.repository()).map(policy::repository).toList();
    List<ProviderSpec> providers =
        all
            ? policy.providers()
            : Stream.ofNullable(choice.provider()).map(policy::provider).toList();
    List<ConnectionReport> reports = new ArrayList<>();
    for (RepositorySpec each : repositories) {
      reports.add(
          caught(Kind.REPOSITORY, each.name(), () -> repository(leave, each, choice.secret())));
    }
    for (ProviderSpec each : providers) {
      reports.add(caught(Kind.PROVIDER, each.name(), () -> provider(leave, each, choice.secret())));
    }
    for (ConnectorSpec each :
        all
            ? policy.connectors()
            : Stream.ofNullable(choice.connector()).map(policy::connector).toList()) {
      if (each.url() != null || !all) {
        reports.add(
            caught(Kind.CONNECTOR, each.name(), () -> connector(leave, each, choice.secret())));
      }
    }
    return reports;
  }

  private ConnectionReport connector(Leave leave, ConnectorSpec spec, @Nullable String typed) {
    String url = spec.url();
    if (url == null) {
      throw Refusal.badInput(
          "bad-request",
          "This connector runs in a bot's sandbox, so the server does not connect to it.",
          "");
    }
    String key =
        typed != null
            ? SecretChanges.checked(typed, KeyPurpose.PROVIDER)
            : stored(leave, spec.keySecret(), team -> secrets.keyOf(team, spec));
    Permits permits =
        Permits.of(spec.target().filter(leave::covers).map(Target::toString).stream().toList());
    int tools =
        ConnectorProbe.tools(
                uplink,
                new ConnectorAccess(spec.name(), URI.create(url), spec.keyHeader(), key, permits))
            .size();
    return new ConnectionReport(
        Kind.CONNECTOR,
        spec.name(),
        true,
        null,
        "The connector answers. Tools that it lists: %d.".formatted(tools),
        List.of());
  }

  private ConnectionReport repository(Leave leave, RepositorySpec spec, @Nullable String typed) {
    if (spec.isKept()) {
      return new ConnectionReport(
          Kind.REPOSITORY, spec.name(), true, null, "The server keeps this repository.", List.of());
    }
    leave.require(spec.isLocal() ? List.of(spec.url()) : List.of());
    String credential =
        typed != null
            ? SecretChanges.checked(typed, KeyPurpose.GIT)
            : stored(leave, spec.credentialSecret(), team -> secrets.credentialOf(team, spec));
    ForgeSpec app = spec.app().orElse(null);
    if (app != null) {
      credential =
          typed != null
              ? forges.appToken(app, typed, leave::covers)
              : stored(leave, app.tokenSecret(), team -> forges.appToken(team, app));
    }
    Tip tip =
        clones.look(
            spec.name(),
            new Remote(spec.url(), credential, spec.hostKey(), leave::covers),
            spec.branch());
    return new ConnectionReport(
        Kind.REPOSITORY,
        spec.name(),
        true,
        null,
        "The repository can be read. Its branch %s is at %s."
            .formatted(Printable.line(tip.branch()), tip.commit().shortId()),
        List.of());
  }

  private ConnectionReport provider(Leave leave, ProviderSpec spec, @Nullable String typed) {
    String key =
        typed != null
            ? SecretChanges.checked(typed, KeyPurpose.PROVIDER)
            : stored(leave, spec.keySecret(), team -> secrets.keyOf(team, spec));
    List<String> models =
        ProviderProbe.run(
            uplink,
            new ModelAccess(
                spec.api(),
                URI.create(spec.baseUrl()),
                key,
                null,
                false,
                spec.auth() == Auth.BEARER,
                Target.ofUrl(spec.baseUrl()).filter(leave::covers).isPresent()));
    return new ConnectionReport(
        Kind.PROVIDER,
        spec.name(),
        true,
        null,
        key == null
            ? "The provider answers, and asks for no key."
            : "The provider answers, and accepts the key.",
        models);
  }

  /** A stored secret goes only to the address that the policy in force has for it. */
  private static @Nullable String stored(
      Leave leave, @Nullable String name, Function<TeamId, @Nullable String> read) {
    if (name == null) {
      return null;
    }
    TeamId team = leave.team();
    if (team == null) {
      throw notStored(name);
    }
    try {
      return read.apply(team);
    } catch (Refusal refusal) {
      throw Set.of("policy-outdated", "secret-missing").contains(refusal.code())
          ? notStored(name)
          : refusal;
    }
  }

  private static Refusal notStored(String name) {
    return Refusal.refused(
        "secret-missing",
        "No value of the secret %s is stored for this address.".formatted(name),
        "Give the value with the test.");
  }

  private static ConnectionReport caught(Kind kind, String name, Supplier<ConnectionReport> test) {
    try {
      return test.get();
    } catch (Refusal refusal) {
      return new ConnectionReport(
          kind, name, false, refusal.code(), refusal.getMessage(), List.of());
    }
  }
}
