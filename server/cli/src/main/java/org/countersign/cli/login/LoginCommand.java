package org.countersign.cli.login;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.Logins;
import org.countersign.cli.client.PlainCalls;
import org.countersign.cli.client.SavedLogin;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code login}: the device flow of RFC 8628. */
@Command(
    name = "login",
    description = "Sign in to the server that --server names, at its identity provider.")
public final class LoginCommand implements Callable<Integer> {
  private static final int SLOWER_SECONDS = 5;

  private final Invocation invocation;

  @Option(
      names = "--organisation",
      paramLabel = "NAME",
      description = "Which one, if you are in several.")
  private @Nullable String organisation;

  LoginCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Logins logins = new Logins(invocation);
    if (invocation.variable("COUNTERSIGN_TOKEN").isPresent()) {
      throw Refusal.badInput(
          "usage",
          "COUNTERSIGN_TOKEN is set, and would be used in place of the sign-in.",
          "Unset it.");
    }
    if (organisation != null && !organisation.matches("[A-Za-z0-9-]+")) {
      throw Refusal.badInput(
          "usage",
          "An organisation's name has only letters, digits and hyphens.",
          "Check --organisation.");
    }
    JsonNode server = PlainCalls.get(logins.server() + OidcSettings.DESCRIPTION_PATH);
    if (!server.path("issuer").isString()) {
      throw Refusal.notFound(
          "oidc-off",
          "%s names no identity provider.".formatted(logins.server()),
          "Check the address, or put an API token in COUNTERSIGN_TOKEN.");
    }
    logins.save(signIn(server));
    try {
      announce(ApiClient.of(invocation));
    } catch (Refusal notLetIn) {
      logins.forget();
      throw notLetIn;
    }
    return 0;
  }

  private SavedLogin signIn(JsonNode server) throws InterruptedException {
    String issuer = server.path("issuer").asString().replaceFirst("/$", "");
    JsonNode provider = PlainCalls.get(issuer + "/.well-known/openid-configuration");
    if (!provider.path("device_authorization_endpoint").isString()) {
      throw failed("it offers no device flow");
    }
    SavedLogin login =
        new SavedLogin(
            server.path("client_id").asString(""),
            provider.path("token_endpoint").asString(""),
            provider.path("revocation_endpoint").stringValue(null),
            organisation,
            "",
            null,
            Instant.EPOCH);
    JsonNode device =
        PlainCalls.post(
            provider.path("device_authorization_endpoint").asString(),
            Map.of(
                "client_id", login.clientId(), "scope", server.path("scopes").asString("openid")));
    if (!device.path("device_code").isString()) {
      throw failed(device.path("error").asString("it gave no code"));
    }
    Output output = invocation.output();
    output.progress("Open this address in a browser, and sign in:");
    output.progress(
        "  "
            + device
                .path("verification_uri_complete")
                .asString(device.path("verification_uri").asString("")));
    output.progress("Your code is %s. Waiting…".formatted(device.path("user_code").asString("")));
    return login.with(await(login, device));
  }

  private static JsonNode await(SavedLogin login, JsonNode device) throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(device.path("expires_in").asInt(600));
    int pause = Math.max(1, device.path("interval").asInt(SLOWER_SECONDS));
    while (Instant.now().isBefore(deadline)) {
      Thread.sleep(Duration.ofSeconds(pause));
      JsonNode answer =
          PlainCalls.post(
              login.tokenEndpoint(),
              Map.of(
                  "grant_type", "urn:ietf:params:oauth:grant-type:device_code",
                  "client_id", login.clientId(),
                  "device_code", device.path("device_code").asString()));
      String error = answer.path("error").asString("");
      switch (error) {
        case "" -> {
          return answer;
        }
        case "slow_down" -> pause += SLOWER_SECONDS;
        case "authorization_pending" -> {}
        default -> throw failed(error);
      }
    }
    throw failed("the code has expired");
  }

  private void announce(ApiClient api) {
    JsonNode me = api.get("/me", JsonNode.class);
    JsonNode own = api.get("/organisations/own", JsonNode.class);
    Output output = invocation.output();
    output.result(
        Map.of("person", me, "organisation", own),
        () -> {
          output.line(
              "You are signed in as %s, in %s."
                  .formatted(me.path("name").asString(), own.path("name").asString()));
          output.commands(List.of(invocation.command("inbox")));
        });
  }

  private static Refusal failed(String cause) {
    return new Refusal(
        Refusal.Kind.NOT_SIGNED_IN,
        "login-failed",
        "The identity provider did not sign you in (%s).".formatted(Printable.clip(cause, 200)),
        "Try again, or use an API token.");
  }
}
