package org.countersign.core.serving;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.SecretFile;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Setting;
import org.jspecify.annotations.Nullable;

/** Reads {@code server.conf}. A refusal quotes no line that could hold the secret. */
final class ServerFile {
  static final String CODE = "bad-server-setting";

  private static final String GROUP = "oidc_group";
  private static final String SECRET_FILE = "oidc_client_secret_file";
  private static final List<String> KEYS =
      List.of(
          "public_url",
          "listen",
          "requests_per_minute",
          "invitations",
          "oidc_issuer",
          "oidc_client_id",
          "oidc_client_secret",
          SECRET_FILE,
          "oidc_cli_client_id",
          "oidc_audience",
          "oidc_scopes",
          "oidc_groups_claim",
          "oidc_group_prefix",
          GROUP);
  private static final Pattern PUBLIC_URL =
      Pattern.compile(
          "https?://(?:[A-Za-z0-9.-]{1,253}|\\[[0-9a-fA-F:]{2,39}])(?::[1-9][0-9]{0,4})?(?:/[A-Za-z0-9][A-Za-z0-9._-]{0,63}){0,5}");
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";

  private final String file;
  private final CompanyNetwork.Disk disk;
  private final Map<String, Setting> single = new LinkedHashMap<>();
  private final Map<String, List<Seat>> groups = new HashMap<>();
  private @Nullable Setting firstOfOidc;

  ServerFile(String file, CompanyNetwork.Disk disk) {
    this.disk = disk;
    this.file = file;
  }

  ServerSettings read(String text) {
    Setting.in(text, file, CODE, KEYS).forEach(this::take);
    ServerSettings usual = ServerSettings.DEFAULT;
    return new ServerSettings(
        publicUrl(),
        matching(
            "listen",
            OCTET + "(\\." + OCTET + "){3}",
            usual.listen(),
            "Write an IPv4 address, such as 10.0.0.5, or 0.0.0.0 for all."),
        Integer.parseInt(
            matching(
                "requests_per_minute",
                "[1-9][0-9]{2,7}",
                Integer.toString(usual.requestsPerMinute()),
                "Write a number from 100 to 99999999.")),
        matching("invitations", "on|off", "on", "Write on or off.").equals("on"),
        firstOfOidc == null ? null : oidc(firstOfOidc));
  }

  private void take(Setting setting) {
    String key = setting.key();
    setting.requireValue();
    if (firstOfOidc == null && key.startsWith("oidc_")) {
      firstOfOidc = setting;
    }
    if (key.equals(GROUP)) {
      group(setting);
      return;
    }
    setting.requireBare();
    if (key.equals(SECRET_FILE)) {
      String secret = SecretFile.read(disk, Path.of(file), setting.value(), setting.place(), CODE);
      new Setting("oidc_client_secret", secret, setting.place(), CODE).putOnce(single);
    } else {
      setting.putOnce(single);
    }
  }

  private void group(Setting setting) {
    int arrow = setting.value().lastIndexOf("->");
    Optional<Seat> seat =
        arrow < 1 ? Optional.empty() : Seat.parse(setting.value().substring(arrow + 2).strip());
    if (seat.isEmpty()) {
      throw setting.bad(
          GROUP + " cannot be read.", "Write GROUP -> SEAT, where a seat is " + Seat.FORMS + ".");
    }
    groups
        .computeIfAbsent(setting.value().substring(0, arrow).strip(), _ -> new ArrayList<>())
        .add(seat.get());
  }

  private @Nullable URI publicUrl() {
    Setting setting = single.get("public_url");
    if (setting == null) {
      return null;
    }
    String text = setting.value().replaceFirst("/$", "");
    URI url = PUBLIC_URL.matcher(text).matches() ? withHost(text) : null;
    if (url == null) {
      throw setting.bad(
          "public_url is not a plain http or https address.",
          "Write it as people type it, such as https://tools.example.org/countersign.");
    }
    return url;
  }

  private OidcSettings oidc(Setting first) {
    for (String key : List.of("public_url", "oidc_issuer", "oidc_client_secret")) {
      if (!single.containsKey(key)) {
        throw first.bad("sign-in at an identity provider also needs " + key + ".", "Add it.");
      }
    }
    Setting issuer = Objects.requireNonNull(single.get("oidc_issuer"));
    URI url = withHost(issuer.value());
    if (url == null
        || url.getRawQuery() != null
        || url.getRawFragment() != null
        || !OidcSettings.isConfidential(issuer.value())) {
      throw issuer.bad(
          "oidc_issuer is not a plain https address.",
          "Write it exactly as the provider's tokens have it. Only a provider on this machine may use http.");
    }
    String prefix = value("oidc_group_prefix", OidcSettings.GROUP_PREFIX);
    OidcSettings oidc =
        new OidcSettings(
            issuer.value(),
            value("oidc_client_id", OidcSettings.CLIENT_ID),
            value("oidc_client_secret", ""),
            value("oidc_cli_client_id", OidcSettings.CLI_CLIENT_ID),
            value("oidc_audience", OidcSettings.AUDIENCE),
            matching(
                "oidc_scopes",
                "(.* )?openid( .*)?",
                "openid profile",
                "Separate them by spaces, and keep openid among them."),
            value("oidc_groups_claim", OidcSettings.GROUPS_CLAIM),
            prefix.equals("none") ? "" : prefix,
            Map.copyOf(groups));
    if (oidc.audience().equals(oidc.clientId()) || oidc.audience().equals(oidc.cliClientId())) {
      throw single
          .getOrDefault("oidc_audience", first)
          .bad(
              "oidc_audience is also a client's id, so an ID token would open the API.",
              "Give the API an audience of its own.");
    }
    return oidc;
  }

  private static @Nullable URI withHost(String text) {
    try {
      URI url = new URI(text);
      return url.getHost() == null || url.getPort() > 0xffff ? null : url;
    } catch (URISyntaxException e) {
      return null;
    }
  }

  private String matching(String key, String pattern, String usual, String remedy) {
    Setting setting = single.get(key);
    if (setting != null && !setting.value().matches(pattern)) {
      throw setting.bad(
          "%s cannot be %s.".formatted(key, Printable.quoted(setting.value())), remedy);
    }
    return value(key, usual);
  }

  private String value(String key, String usual) {
    Setting setting = single.get(key);
    return setting == null ? usual : setting.value();
  }
}
