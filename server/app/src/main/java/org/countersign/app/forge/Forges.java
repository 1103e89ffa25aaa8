package org.countersign.app.forge;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Target;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.gateway.Uplink;

/** Gives a repository's forge the client of its kind. */
@Service
public final class Forges {
  private final Secrets secrets;
  private final Permitted permitted;
  private final Uplink uplink;
  private final Clock clock;
  private final Map<List<Object>, AtomicReference<Instant>> limits = new ConcurrentHashMap<>();
  private final GitHubApps apps = new GitHubApps();

  @Inject
  Forges(Secrets secrets, Permitted permitted, Uplink uplink, Clock clock) {
    this.secrets = secrets;
    this.permitted = permitted;
    this.uplink = uplink;
    this.clock = clock;
  }

  /** For a repository that has a forge. Nothing is sent yet. */
  public Forge open(TeamId team, RepositorySpec repository) {
    ForgeAccess access = access(team, Objects.requireNonNull(repository.forge()));
    return switch (access.spec().kind()) {
      case FORGEJO, GITEA -> new Gitea(access);
      case GITHUB -> new GitHub(access, apps);
      case GITLAB -> new GitLab(access);
    };
  }

  /** What git sends in the place of a GitHub App's private key. */
  public String appToken(TeamId team, ForgeSpec spec) {
    return apps.token(access(team, spec));
  }

  /** The same for a key that is only being tried. */
  public String appToken(ForgeSpec spec, String key, Predicate<Target> covered) {
    return new GitHubApps()
        .token(
            new ForgeAccess(
                spec, key, uplink, covered, clock, new AtomicReference<>(Instant.EPOCH)));
  }

  private ForgeAccess access(TeamId team, ForgeSpec spec) {
    // The secret may be git's too, as user:token.
    String token =
        secrets.tokenOf(team, spec).replace("\ufeff", "").strip().replaceFirst("^[^:\\s]*:", "");
    return new ForgeAccess(
        spec,
        token,
        uplink,
        permitted.of(team.organisation())::covers,
        clock,
        limits.computeIfAbsent(
            List.of(team, spec.apiUrl(), spec.tokenSecret()),
            _ -> new AtomicReference<>(Instant.EPOCH)));
  }

  /** Whether it is worth asking again later, with nothing mended. */
  public static boolean passes(Refusal refusal) {
    return ForgeHttp.passes(refusal);
  }
}
