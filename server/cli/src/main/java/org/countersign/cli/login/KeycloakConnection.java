package org.countersign.cli.login;

import jakarta.ws.rs.client.Client;
import org.countersign.cli.client.CompanyHttp;
import org.countersign.core.egress.CompanyNetwork;
import org.jboss.resteasy.client.jaxrs.engines.ApacheHttpClient43Engine;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.keycloak.admin.client.JacksonProvider;

/** The admin client's way to Keycloak, as {@code network.conf} sets it. */
final class KeycloakConnection {
  private static final int PATIENCE_MILLIS = 60_000;

  private KeycloakConnection() {}

  @SuppressWarnings("removal") // The admin client fixes this version, and uses the same engine.
  static Client to(String url, CompanyNetwork network) {
    return new ResteasyClientBuilderImpl()
        .httpEngine(
            new ApacheHttpClient43Engine(
                CompanyHttp.to(url, network, PATIENCE_MILLIS).build(), true))
        .register(JacksonProvider.class, 100)
        .build();
  }
}
