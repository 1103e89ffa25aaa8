package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.time.Clock;
import java.util.UUID;
import org.countersign.app.keys.Seals;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.store.Database;
import org.countersign.core.Home;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** A further person on an installation, who has signed in and is in no team yet. */
public final class Colleague {
  /** What was asked for, with a suffix that keeps tests on one installation apart. */
  public final String name;

  public final String id;

  private final Installation installation;
  private final UUID organisation;
  private String token;

  public Colleague(Installation installation, String role) {
    this(
        installation,
        installation
            .cli(
                "people",
                "invite",
                role + "-" + UUID.randomUUID().toString().substring(0, 6),
                "--json")
            .exits(0)
            .json(),
        Json.MAPPER.readTree(installation.api("GET", "/organisations/own", "").body()));
  }

  private Colleague(Installation installation, JsonNode invitation, JsonNode organisation) {
    this.installation = installation;
    this.organisation = UUID.fromString(organisation.path("id").asString());
    name = invitation.at("/person/name").asString();
    id = invitation.at("/person/id").asString();
    String link = invitation.path("url").asString().substring(installation.url().length());
    assertThat(installation.http("POST", link, "", "").statusCode()).isEqualTo(303);
    renewToken();
  }

  /** The first admin of a further organisation. */
  public static Colleague adminOfNew(Installation installation, String organisation) {
    JsonNode founded =
        installation
            .cli("organisation", "create", organisation, "--admin", "head", "--json")
            .exits(0)
            .json();
    return new Colleague(installation, founded, founded.path("organisation"));
  }

  /** Runs the command line as this person, with {@code --server} and their token. */
  public Ran cli(String... arguments) {
    return cliWithInput("", arguments);
  }

  public Ran cliWithInput(String input, String... arguments) {
    return installation.cliWithToken(token, input, arguments);
  }

  public HttpResponse<String> api(String method, String path, String body, String... headers) {
    return installation.http(method, "/api/v1" + path, body, "Bearer " + token, headers);
  }

  /** A fresh link that signs a browser in as this person. It takes {@code &to=/path}. */
  public String signInUrl() {
    return cli("console", "--json").exits(0).json().path("url").asString();
  }

  /** A first token is made in the console, as PeopleIT does. This spares other tests a browser. */
  public void renewToken() {
    Home home = installation.home();
    try (Database database = new Database(home)) {
      token =
          new Credentials(database, Clock.systemUTC(), new Seals(new WrappingKeys(home)))
              .replaceToken(new Caller(organisation, UUID.fromString(id)));
    }
  }
}
