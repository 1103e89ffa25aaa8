package org.countersign.cli.login;

import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.keycloak.admin.client.CreatedResponseUtil;
import org.keycloak.admin.client.Keycloak;
import org.keycloak.admin.client.KeycloakBuilder;
import org.keycloak.admin.client.resource.ClientResource;
import org.keycloak.admin.client.resource.RealmResource;
import org.keycloak.representations.idm.ClientRepresentation;
import org.keycloak.representations.idm.GroupRepresentation;
import org.keycloak.representations.idm.ProtocolMapperRepresentation;
import org.keycloak.representations.idm.RealmRepresentation;

/** Brings a realm to what the server needs, through Keycloak's admin client. It removes nothing. */
final class KeycloakRealm {
  /** Who may change it, and the way there. */
  record Admin(String url, String user, String password, CompanyNetwork network) {
    @Override
    public String toString() {
      return user;
    }
  }

  private final RealmResource realm;
  private final OidcSettings oidc;

  private KeycloakRealm(RealmResource realm, OidcSettings oidc) {
    this.realm = realm;
    this.oidc = oidc;
  }

  /** Returns the secret of the console's client. */
  static String setUp(Admin admin, String name, ServerSettings settings, List<String> seats) {
    try (Keycloak keycloak =
        KeycloakBuilder.builder()
            .serverUrl(admin.url())
            .realm("master")
            .clientId("admin-cli")
            .username(admin.user())
            .password(admin.password())
            .resteasyClient(KeycloakConnection.to(admin.url(), admin.network()))
            .build()) {
      if (keycloak.realms().findAll().stream().noneMatch(each -> each.getRealm().equals(name))) {
        RealmRepresentation fresh = new RealmRepresentation();
        fresh.setRealm(name);
        fresh.setDisplayName("Countersign");
        fresh.setEnabled(true);
        fresh.setBruteForceProtected(true);
        keycloak.realms().create(fresh);
        // A token from before has no rights in the new realm.
        keycloak.tokenManager().grantToken();
      }
      KeycloakRealm realm =
          new KeycloakRealm(keycloak.realm(name), Objects.requireNonNull(settings.oidc()));
      seats.forEach(realm::group);
      realm.commandLine();
      return realm.console(String.valueOf(settings.publicUrl()));
    } catch (ProcessingException | WebApplicationException e) {
      throw explain(admin, e);
    }
  }

  private String console(String publicUrl) {
    ClientRepresentation client = client(oidc.clientId(), "Countersign");
    client.setPublicClient(false);
    client.setStandardFlowEnabled(true);
    client.setBaseUrl(publicUrl + "/");
    client.setRedirectUris(List.of(publicUrl + OidcSettings.CALLBACK_PATH));
    client.setAttributes(
        Map.of(
            "pkce.code.challenge.method",
            "S256",
            "post.logout.redirect.uris",
            publicUrl + OidcSettings.SIGNED_OUT_PATH));
    return save(client, groupsMapper()).getSecret().getValue();
  }

  private void commandLine() {
    ClientRepresentation client = client(oidc.cliClientId(), "Countersign's command line");
    client.setPublicClient(true);
    client.setStandardFlowEnabled(false);
    client.setAttributes(Map.of("oauth2.device.authorization.grant.enabled", "true"));
    save(
        client,
        groupsMapper(),
        mapper(
            "audience",
            "oidc-audience-mapper",
            Map.of(
                "included.custom.audience",
                oidc.audience(),
                "access.token.claim",
                "true",
                "id.token.claim",
                "false")));
  }

  private ProtocolMapperRepresentation groupsMapper() {
    return mapper(
        "groups",
        "oidc-group-membership-mapper",
        Map.of(
            "claim.name",
            oidc.groupsClaim(),
            "full.path",
            "true",
            "access.token.claim",
            "true",
            "id.token.claim",
            "true"));
  }

  private ClientResource save(
      ClientRepresentation client, ProtocolMapperRepresentation... mappers) {
    List<ClientRepresentation> found = realm.clients().findByClientId(client.getClientId());
    ClientResource saved =
        realm
            .clients()
            .get(found.isEmpty() ? idOf(realm.clients().create(client)) : found.getFirst().getId());
    saved.update(client);
    List<String> present =
        saved.getProtocolMappers().getMappers().stream()
            .map(ProtocolMapperRepresentation::getName)
            .toList();
    for (ProtocolMapperRepresentation mapper : mappers) {
      if (!present.contains(mapper.getName())) {
        idOf(saved.getProtocolMappers().createMapper(mapper));
      }
    }
    return saved;
  }

  /** Groups with other names are the operator's own to make. */
  private void group(String seat) {
    if (!oidc.groupPrefix().matches("/(.+/)?")) {
      return;
    }
    String path = "";
    String parent = null;
    for (String name : (oidc.groupPrefix() + seat).substring(1).split("/", -1)) {
      path += (path.isEmpty() ? "" : "/") + name;
      try {
        parent = realm.getGroupByPath(path).getId();
      } catch (NotFoundException missing) {
        GroupRepresentation group = new GroupRepresentation();
        group.setName(name);
        parent =
            idOf(
                parent == null
                    ? realm.groups().add(group)
                    : realm.groups().group(parent).subGroup(group));
      }
    }
  }

  private static ClientRepresentation client(String id, String name) {
    ClientRepresentation client = new ClientRepresentation();
    client.setClientId(id);
    client.setName(name);
    client.setEnabled(true);
    client.setProtocol("openid-connect");
    client.setDirectAccessGrantsEnabled(false);
    client.setImplicitFlowEnabled(false);
    client.setFullScopeAllowed(false);
    return client;
  }

  private static ProtocolMapperRepresentation mapper(
      String name, String type, Map<String, String> config) {
    ProtocolMapperRepresentation mapper = new ProtocolMapperRepresentation();
    mapper.setName(name);
    mapper.setProtocol("openid-connect");
    mapper.setProtocolMapper(type);
    mapper.setConfig(config);
    return mapper;
  }

  private static String idOf(Response created) {
    try (created) {
      return CreatedResponseUtil.getCreatedId(created);
    }
  }

  private static Refusal explain(Admin admin, RuntimeException failure) {
    Throwable cause =
        failure instanceof ProcessingException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    if (cause instanceof WebApplicationException answer
        && List.of(400, 401, 403).contains(answer.getResponse().getStatus())) {
      return new Refusal(
          Refusal.Kind.FORBIDDEN,
          "keycloak-refused",
          "Keycloak refused %s (%s).".formatted(admin.user(), answer.getMessage()),
          "Check the password, and that this user is an admin of the realm master.");
    }
    return Refusal.unavailable(
        "identity-provider-down",
        "Keycloak at %s cannot be used (%s).".formatted(admin.url(), cause.getMessage()),
        "Check the address. The home's network.conf names a proxy and your own authorities.",
        failure);
  }
}
