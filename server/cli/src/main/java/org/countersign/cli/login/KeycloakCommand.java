package org.countersign.cli.login;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.embedded.HomeFiles;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.serving.Seat;
import org.countersign.core.serving.ServerSettings;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code keycloak}. */
@Command(
    name = "keycloak",
    description = "Set Keycloak up as the identity provider.",
    subcommands = KeycloakCommand.Setup.class)
public final class KeycloakCommand {
  @Command(
      name = "setup",
      description = {
        "Make the realm, its clients and groups, and name them in the home's server.conf.",
        "Reads the password of Keycloak's admin from standard input. It is safe to repeat."
      })
  static final class Setup implements Callable<Integer> {
    private static final int LONGEST_PASSWORD = 4096;

    private final Invocation invocation;

    @Option(
        names = "--url",
        required = true,
        paramLabel = "URL",
        description = "Keycloak's public address.")
    private String url = "";

    @Option(
        names = "--public-url",
        required = true,
        paramLabel = "URL",
        description = "Countersign's address, as people type it.")
    private String publicUrl = "";

    @Option(
        names = "--admin",
        paramLabel = "USER",
        description = "An admin of the realm master. Default: admin.")
    private String admin = "admin";

    @Option(
        names = "--realm",
        paramLabel = "NAME",
        description = "Made if it is missing. Default: countersign.")
    private String realm = "countersign";

    @Option(
        names = "--group",
        paramLabel = "SEAT",
        description = "Also make the group for this seat, such as tax-office/payments/lead.")
    private List<String> groups = new ArrayList<>();

    Setup(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() throws IOException {
      Home home = invocation.home();
      String keycloak = url.strip().replaceFirst("/+$", "");
      String issuer = keycloak + "/realms/" + realm;
      List<String> seats = seats();
      if (!realm.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
          || !(keycloak + publicUrl).matches("[!-~]+")) {
        throw Refusal.badInput(
            "usage",
            "The realm or an address holds a character that it cannot.",
            "Check --realm, --url and --public-url.");
      }
      // Judged first, so that a wrong address changes nothing in Keycloak.
      ServerSettings.parse(String.join("\n", lines(issuer, "none yet")), "--url and --public-url");
      String file = home.serverSettings().toString();
      ServerSettings settings = ServerSettings.parse(merged(home, issuer, "none yet"), file);
      CompanyNetwork network = CompanyNetwork.of(home, Files::readAllBytes);
      String password = password();
      Output output = invocation.output();
      output.progress("Setting up the realm %s at %s".formatted(realm, keycloak));
      String secret =
          KeycloakRealm.setUp(
              new KeycloakRealm.Admin(keycloak, admin, password, network), realm, settings, seats);
      HomeFiles.privateFolder(home.root());
      HomeFiles.replace(home.serverSettings(), merged(home, issuer, secret));
      output.result(
          Map.of("issuer", issuer, "settings", file),
          () -> {
            output.line(
                "Wrote %s. In Keycloak, put people into the realm's groups, and restart the server."
                    .formatted(file));
            output.commands(List.of(invocation.command("down"), invocation.command("up")));
          });
      return 0;
    }

    private List<String> seats() {
      for (String group : groups) {
        if (Seat.parse(group).isEmpty()) {
          throw Refusal.badInput(
              "usage",
              "%s is not a seat.".formatted(Printable.quoted(group)),
              "Write " + Seat.FORMS + ".");
        }
      }
      return Stream.concat(
              Stream.of(
                  "operator",
                  Seat.FIRST_ORGANISATION + "/admin",
                  Seat.FIRST_ORGANISATION + "/auditor"),
              groups.stream().map(group -> group.toLowerCase(Locale.ROOT)))
          .toList();
    }

    private List<String> lines(String issuer, String secret) {
      return List.of(
          "public_url=" + publicUrl, "oidc_issuer=" + issuer, "oidc_client_secret=" + secret);
    }

    /** All other lines stay as they are. */
    private String merged(Home home, String issuer, String secret) throws IOException {
      Path file = home.serverSettings();
      String old =
          Files.exists(file) ? TextFile.decode(Files.readAllBytes(file), file.toString()) : "";
      return Stream.concat(
              old.lines()
                  .filter(line ->
                      !line.matches(
                          "\\s*(public_url|oidc_issuer|oidc_client_secret(_file)?)\\s*=.*")),
              lines(issuer, secret).stream())
          .collect(Collectors.joining("\n", "", "\n"));
    }

    private String password() throws IOException {
      Console terminal = invocation.terminals().in() ? System.console() : null;
      String typed =
          terminal == null
              ? TextFile.decode(invocation.in().readNBytes(LONGEST_PASSWORD), "standard input")
                  .lines()
                  .findFirst()
                  .orElse("")
              : new String(
                  Objects.requireNonNullElse(
                      terminal.readPassword("Password of %s: ", admin), new char[0]));
      if (typed.isEmpty()) {
        throw Refusal.badInput(
            "usage", "The password of Keycloak's admin is missing.", "Give it on standard input.");
      }
      return typed;
    }
  }
}
