package org.countersign.core.monitoring;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.SecretFile;
import org.countersign.core.egress.Target;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Setting;
import org.jspecify.annotations.Nullable;

/** Reads {@code monitoring.conf}. A refusal quotes no value, since a URL may hold a secret. */
final class MonitoringFile {
  static final String CODE = "bad-monitoring-setting";

  private static final List<String> KEYS =
      List.of(
          "metrics_listen",
          "metrics_token_file",
          "log_format",
          "otlp_url",
          "otlp_authorization_file",
          "siem_url",
          "siem_authorization_file");
  private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
  private static final Pattern LISTEN =
      Pattern.compile("(" + OCTET + "(?:\\." + OCTET + "){3}):([1-9][0-9]{0,4})");
  private static final int SYSLOG_PORT = 6514;
  private static final int SHORTEST_TOKEN = 16;

  private final Path file;
  private final CompanyNetwork.Disk disk;
  private final Map<String, Setting> settings = new HashMap<>();

  MonitoringFile(Path file, CompanyNetwork.Disk disk) {
    this.file = file;
    this.disk = disk;
  }

  MonitoringSettings read(String text) {
    Setting.in(text, file.toString(), CODE, KEYS)
        .forEach(setting -> {
          setting.requireValue();
          setting.requireBare();
          setting.putOnce(settings);
        });
    return new MonitoringSettings(metrics(), jsonLogs(), traces(), siem());
  }

  private MonitoringSettings.@Nullable Metrics metrics() {
    String token = secret("metrics_token_file", "metrics_listen");
    Setting setting = settings.get("metrics_listen");
    if (setting == null) {
      return null;
    }
    Matcher parts = LISTEN.matcher(setting.value());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
      throw setting.bad(
          "this is not an IPv4 address with a port.", "Write it like 127.0.0.1:9464.");
    }
    if (token == null ? !parts.group(1).startsWith("127.") : token.length() < SHORTEST_TOKEN) {
      throw setting.bad(
          "the metrics need a token of at least 16 characters.",
          "Name its file in metrics_token_file, or listen on 127.0.0.1 without one.");
    }
    return new MonitoringSettings.Metrics(parts.group(1), Integer.parseInt(parts.group(2)), token);
  }

  private boolean jsonLogs() {
    Setting setting = settings.get("log_format");
    if (setting != null && !setting.value().matches("(?i)text|json")) {
      throw setting.bad("this is not a format of the log.", "Write text or json.");
    }
    return setting != null && setting.value().equalsIgnoreCase("json");
  }

  private @Nullable Receiver traces() {
    String authorization = secret("otlp_authorization_file", "otlp_url");
    Setting setting = settings.get("otlp_url");
    if (setting == null) {
      return null;
    }
    Receiver collector = receiver(setting, authorization);
    if (collector == null || collector.isSyslog()) {
      throw setting.bad(
          "this is not an http or https address.",
          "Write it like https://collector.example.org:4318/v1/traces.");
    }
    if (authorization != null) {
      requireEncrypted(setting);
    }
    return collector.url().getRawPath().length() > 1
        ? collector
        : new Receiver(collector.url().resolve("/v1/traces"), collector.target(), authorization);
  }

  private @Nullable Receiver siem() {
    String authorization = secret("siem_authorization_file", "siem_url");
    Setting setting = settings.get("siem_url");
    if (setting == null) {
      return null;
    }
    Receiver siem = receiver(setting, authorization);
    if (siem == null) {
      throw setting.bad(
          "this is not the address of a SIEM.",
          "Write https://HOST/PATH, or tls://HOST:PORT for syslog.");
    }
    if (!siem.isSyslog()) {
      requireEncrypted(setting);
    } else if (authorization != null) {
      throw setting.bad("syslog takes no authorization.", "Remove siem_authorization_file.");
    }
    return siem;
  }

  private static void requireEncrypted(Setting url) {
    if (!OidcSettings.isConfidential(url.value())) {
      throw url.bad(
          "http would carry this unencrypted.",
          "Use https. Only a receiver on this machine may use http.");
    }
  }

  private static @Nullable Receiver receiver(Setting setting, @Nullable String authorization) {
    URI url;
    try {
      url = new URI(setting.value());
    } catch (URISyntaxException e) {
      return null;
    }
    if (url.getHost() == null || url.getRawUserInfo() != null) {
      return null;
    }
    Optional<Target> target =
        switch (String.valueOf(url.getScheme())) {
          case "http", "https" -> Target.ofUrl(setting.value());
          case Receiver.SYSLOG -> Target.parse(url.getRawAuthority(), SYSLOG_PORT);
          default -> Optional.empty();
        };
    return target.map(found -> new Receiver(url, found, authorization)).orElse(null);
  }

  /** It goes into a header. */
  private @Nullable String secret(String key, String needed) {
    Setting setting = settings.get(key);
    if (setting == null) {
      return null;
    }
    if (!settings.containsKey(needed)) {
      throw setting.bad("%s is of no use without %s.".formatted(key, needed), "Add it.");
    }
    String secret = SecretFile.read(disk, file, setting.value(), setting.place(), CODE);
    if (!secret.matches("[ -~]+")) {
      throw setting.bad(
          "its file holds more than printable ASCII.", "Put the secret alone into it.");
    }
    return secret;
  }
}
