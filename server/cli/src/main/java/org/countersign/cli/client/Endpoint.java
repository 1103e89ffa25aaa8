package org.countersign.cli.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A server, and the token that belongs to that server. */
record Endpoint(URI url, String token, @Nullable String organisation) {
  private static final String TOKEN_VARIABLE = "COUNTERSIGN_TOKEN";

  static Endpoint of(Invocation invocation) {
    return invocation
        .server()
        .map(url -> named(url, invocation))
        .orElseGet(() -> ofHome(invocation));
  }

  boolean isLoopback() {
    try {
      return url.getHost().equalsIgnoreCase("localhost")
          || InetAddress.ofLiteral(url.getHost()).isLoopbackAddress();
    } catch (IllegalArgumentException notAnAddress) {
      return false;
    }
  }

  @Override
  public String toString() {
    return url.toString();
  }

  private static Endpoint named(String text, Invocation invocation) {
    URI url = parse(text);
    if (invocation.variable(TOKEN_VARIABLE).isEmpty()) {
      SavedLogin login = new Logins(invocation).current().orElse(null);
      if (login != null) {
        return new Endpoint(url, login.accessToken(), login.organisation());
      }
    }
    String token =
        invocation
            .variable(TOKEN_VARIABLE)
            .orElseThrow(() ->
                Refusal.badInput(
                    "no-token",
                    "--server needs a token, and %s is not set.".formatted(TOKEN_VARIABLE),
                    "Set it to a token of that server, or run `%s`."
                        .formatted(invocation.command("login"))))
            .strip();
    if (!token.matches("[!-~]+")) {
      throw Refusal.badInput(
          "bad-token",
          "%s holds a space or a character that no token has.".formatted(TOKEN_VARIABLE),
          "Set it to the token alone.");
    }
    return new Endpoint(url, token, null);
  }

  private static Endpoint ofHome(Invocation invocation) {
    Home home = invocation.home();
    try {
      JsonNode server = Json.MAPPER.readTree(Files.readString(home.root().resolve("server.json")));
      // Once the server is gone, anybody may listen on its port.
      if (new ProcessIdentity(server.path("pid").asLong(-1), server.path("started").asString(""))
          .find()
          .isEmpty()) {
        throw noServer(invocation);
      }
      return new Endpoint(
          parse(server.path("url").asString("")), Files.readString(home.token()).strip(), null);
    } catch (NoSuchFileException | JacksonException e) {
      throw noServer(invocation);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "home-unreadable",
          "The home %s cannot be read.".formatted(home.root()),
          "Run this as the user who owns it, or name another with --home.",
          e);
    }
  }

  private static Refusal noServer(Invocation invocation) {
    return Refusal.unavailable(
        "no-server",
        "For the home %s, no server is running.".formatted(invocation.home().root()),
        "Run `%s`.".formatted(invocation.command("up")));
  }

  static URI parse(String text) {
    try {
      URI url = new URI(text.strip().replaceFirst("/+$", ""));
      if (String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT).matches("https?")
          && url.getHost() != null
          && url.getPort() <= 0xffff
          && url.getRawUserInfo() == null
          && url.getRawQuery() == null
          && url.getRawFragment() == null) {
        return url;
      }
      throw badUrl();
    } catch (URISyntaxException e) {
      throw badUrl();
    }
  }

  /** Does not repeat the address, which may hold a password. */
  private static Refusal badUrl() {
    return Refusal.badInput(
        "bad-server-url",
        "The server's address is not a plain http or https URL.",
        "Write it like https://countersign.example.org, with no password and no query.");
  }
}
