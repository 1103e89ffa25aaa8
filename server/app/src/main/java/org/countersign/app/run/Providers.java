package org.countersign.app.run;

import jakarta.inject.Inject;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Secrets;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.team.Auth;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.ConnectorSpec;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.gateway.ConnectorAccess;
import org.countersign.gateway.ModelAccess;
import org.jspecify.annotations.Nullable;

/** Gives the gateway a bot's provider and connectors, with their keys. */
@Service
final class Providers {
  private final Secrets secrets;

  private final Permitted permitted;

  @Inject
  Providers(Secrets secrets, Permitted permitted) {
    this.permitted = permitted;
    this.secrets = secrets;
  }

  static Optional<ProviderSpec> of(TeamSpec policy, @Nullable Cast cast) {
    return Optional.ofNullable(cast == null ? null : cast.bot().provider()).map(policy::provider);
  }

  List<ConnectorAccess.OfRun> connectors(
      TeamId team, TeamSpec policy, Confinement sandbox, Permits permits) {
    return sandbox.connectors().stream()
        .filter(given -> !given.inSandbox())
        .map(given -> {
          ConnectorSpec connector = policy.connector(given.name());
          ConnectorAccess way =
              new ConnectorAccess(
                  given.name(),
                  URI.create(Objects.requireNonNull(connector.url())),
                  connector.keyHeader(),
                  secrets.keyOf(team, connector),
                  permits);
          return new ConnectorAccess.OfRun(way, given);
        })
        .toList();
  }

  @Nullable ModelAccess access(
      TeamId team, TeamSpec policy, @Nullable Cast cast, boolean webSearch) {
    ProviderSpec provider = of(policy, cast).orElse(null);
    if (cast == null || provider == null) {
      return null;
    }
    String key = secrets.keyOf(team, provider);
    return new ModelAccess(
        provider.api(),
        URI.create(provider.baseUrl()),
        key,
        cast.model(),
        webSearch,
        provider.auth() == Auth.BEARER,
        Target.ofUrl(provider.baseUrl())
            .filter(permitted.of(team.organisation())::covers)
            .isPresent());
  }
}
