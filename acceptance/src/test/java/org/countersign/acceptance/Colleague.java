package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.core.Sha256;
import tools.jackson.databind.JsonNode;

/** A further person on an installation, who has signed in and is in no team yet. */
public final class Colleague {
  /** What was asked for, with a suffix that keeps tests on one installation apart. */
  public final String name;

  public final String id;

  private final Installation installation;
  private final String token = "cs_" + UUID.randomUUID();

  public Colleague(Installation installation, String role) {
    this.installation = installation;
    name = role + "-" + UUID.randomUUID().toString().substring(0, 6);
    JsonNode invitation = installation.cli("people", "invite", name, "--json").exits(0).json();
    id = invitation.at("/person/id").asString();
    String link = invitation.path("url").asString().substring(installation.url().length());
    assertThat(installation.http("POST", link, "", "").statusCode()).isEqualTo(303);
    storeToken();
  }

  /** Runs the command line as this person, with {@code --server} and their token. */
  public Ran cli(String... arguments) {
    return cliWithInput("", arguments);
  }

  public Ran cliWithInput(String input, String... arguments) {
    return installation.cliWithToken(token, input, arguments);
  }

  public HttpResponse<String> api(String method, String path, String body) {
    return installation.http(method, "/api/v1" + path, body, "Bearer " + token);
  }

  /** A fresh link that signs a browser in as this person. It takes {@code &to=/path}. */
  public String signInUrl() {
    return cli("console", "--json").exits(0).json().path("url").asString();
  }

  /** A first token is made in the console, as PeopleIT does. This spares other tests a browser. */
  private void storeToken() {
    String sql =
        """
        insert into directory.credential (hash, kind, organisation_id, person_id)
        select ?, 'TOKEN', organisation_id, ?::uuid from directory.first_person
        """;
    DatabaseSettings settings = DatabaseSettings.of(installation.home());
    try (Connection connection =
            DriverManager.getConnection(settings.url(), settings.user(), settings.password());
        PreparedStatement insert = connection.prepareStatement(sql)) {
      insert.setBytes(1, Sha256.of(token.getBytes(UTF_8)));
      insert.setString(2, id);
      insert.executeUpdate();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
