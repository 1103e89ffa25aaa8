package org.countersign.core.team;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.brief.Glob;
import org.countersign.core.team.ForgeSpec.Kind;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.jspecify.annotations.Nullable;

/** Reads a repository's forge. What is left out follows from the repository's url. */
final class ForgeReader {
  static final List<String> KEYS =
      List.of(
          "kind",
          "api_url",
          "project",
          "token_secret",
          "merge_method",
          "checks",
          "checks_timeout",
          "up_to_date",
          "app_id",
          "webhook_secret",
          "issue_label",
          "issue_paths",
          "issue_poll");
  private static final Duration USUAL_POLL = Duration.ofMinutes(5);

  private static final Pattern HTTP = Pattern.compile("(https?://[^/]++)/(.*?)(?:\\.git)?/*");
  private static final Pattern SSH =
      Pattern.compile("(?:[^/@]*+@)?(\\[[^\\]]*+]|[^:/]++):/?(.*?)(?:\\.git)?/*");
  private static final String PART = "(?!\\.\\.?(?:/|$))[\\w.-]++";

  private ForgeReader() {}

  static ForgeSpec read(
      Value value, String url, @Nullable String credentialSecret, Function<Value, String> secret) {
    Keys keys = new Keys(value, "forge", KEYS);
    Kind kind = keys.required("kind").oneOf(Kind.class);
    boolean ssh = Addresses.isSsh(url);
    // An ssh:// url is read in its short form, without the port.
    Matcher parts =
        (ssh ? SSH : HTTP).matcher(url.replaceFirst("^ssh://([^/]*?)(?::\\d++)?/", "$1:"));
    if (url.startsWith("/") || !parts.matches()) {
      throw value.bad("needs a url that leads to the forge", "Use the address that you clone.");
    }
    String site = (ssh ? "https://" : "") + parts.group(1);
    String project = keys.find("project").map(Value::text).orElse(parts.group(2));
    // Only GitLab has groups within groups. The others may be served under a path.
    if (kind != Kind.GITLAB && keys.find("project").isEmpty()) {
      int owner = project.lastIndexOf('/', project.lastIndexOf('/') - 1);
      site += owner < 0 ? "" : "/" + project.substring(0, owner);
      project = project.substring(owner + 1);
    }
    if (!project.matches(PART + "(?:/" + PART + ")" + (kind == Kind.GITLAB ? "{1,20}" : ""))) {
      throw keys.find("project")
          .orElse(value)
          .bad("does not name a repository of the forge", "Write it as \"project: OWNER/NAME\".");
    }
    String token =
        keys.find("token_secret")
            .map(secret)
            .or(() -> Optional.ofNullable(ssh ? null : credentialSecret))
            .orElseThrow(() ->
                keys.missing("token_secret", "Name the secret that holds a token for its API."));
    if (ssh && token.equals(credentialSecret)) {
      throw keys.required("token_secret")
          .bad("names the secret with the SSH key", "Give the forge's API a secret of its own.");
    }
    String webhook = keys.optional("webhook_secret", secret);
    if (webhook != null && (webhook.equals(token) || webhook.equals(credentialSecret))) {
      throw keys.required("webhook_secret")
          .bad("names a secret that opens the repository", "Give the webhook a secret of its own.");
    }
    String label = label(keys);
    return new ForgeSpec(
        kind,
        keys.find("api_url").map(Addresses::baseUrl).orElse(apiOf(kind, site)),
        project,
        token,
        keys.find("merge_method").map(method -> method(method, kind)).orElse(MergeMethod.MERGE),
        keys.list("checks", Value::text),
        keys.find("checks_timeout")
            .map(Quantities::duration)
            .orElse(ForgeSpec.DEFAULT_CHECKS_TIMEOUT),
        keys.find("up_to_date").map(Value::yesOrNo).orElse(false),
        keys.optional("app_id", id -> appId(id, kind)),
        webhook,
        label,
        keys.list("issue_paths", path -> path.parsed(Glob::parse).pattern()),
        label == null ? null : keys.find("issue_poll").map(ForgeReader::poll).orElse(USUAL_POLL));
  }

  private static String appId(Value value, Kind kind) {
    if (kind != Kind.GITHUB) {
      throw value.bad("is only for GitHub", "Remove it.");
    }
    if (!value.text().matches("[\\w.]{1,40}")) {
      throw value.bad("is not an App's id", "Copy the App ID or the Client ID from its settings.");
    }
    return value.text();
  }

  private static @Nullable String label(Keys keys) {
    String label = keys.optional("issue_label", Value::text);
    if (label == null) {
      for (String key : List.of("issue_paths", "issue_poll")) {
        if (keys.find(key).isPresent()) {
          throw keys.required(key).bad("needs issue_label", "Add that, or remove this.");
        }
      }
    } else if (!label.matches("(?i)(?!(?:none|any)$)[^,]{1,255}")) {
      // The forges' filters read a comma as a list, and GitLab's reads these words as wildcards.
      throw keys.required("issue_label")
          .bad("is not one label", "Name one without a comma, and not None or Any.");
    }
    return label;
  }

  private static Duration poll(Value value) {
    Duration poll = Quantities.duration(value);
    if (poll.toMinutes() < 1) {
      throw value.bad("is less than a minute", "Use a webhook to hear of issues sooner.");
    }
    return poll;
  }

  private static MergeMethod method(Value value, Kind kind) {
    MergeMethod method = value.oneOf(MergeMethod.class);
    if (kind == Kind.GITHUB && method == MergeMethod.FAST_FORWARD) {
      throw value.bad("is not a method that GitHub has", "Use merge, squash or rebase.");
    }
    if (kind == Kind.GITLAB && method == MergeMethod.REBASE) {
      throw value.bad(
          "would have GitLab merge a head that nobody approved",
          "Use merge, squash or fast-forward.");
    }
    return method;
  }

  private static String apiOf(Kind kind, String site) {
    return switch (kind) {
      case GITHUB ->
          site.matches("(?i)https://(github\\.com|[^./]+\\.ghe\\.com)")
              ? site.replace("://", "://api.")
              : site + "/api/v3";
      case GITLAB -> site + "/api/v4";
      case FORGEJO, GITEA -> site + "/api/v1";
    };
  }
}
