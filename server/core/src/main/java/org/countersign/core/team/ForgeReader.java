package org.countersign.core.team;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.team.ForgeSpec.Kind;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.jspecify.annotations.Nullable;

/** Reads a repository's forge. What is left out follows from the repository's url. */
final class ForgeReader {
  static final List<String> KEYS =
      List.of(
          "kind", "api_url", "project", "token_secret", "merge_method", "checks", "checks_timeout");

  private static final Pattern HTTP = Pattern.compile("(https?://[^/]++)/(.*?)(?:\\.git)?/*");
  private static final Pattern SSH =
      Pattern.compile(
          "(?:ssh://)?(?:[^/@]*+@)?(\\[[^\\]]*+]|[^:/]++)(?::\\d++/|[:/])/?(.*?)(?:\\.git)?/*");
  private static final String PART = "(?!\\.\\.?(?:/|$))[\\w.-]++";

  private ForgeReader() {}

  static ForgeSpec read(
      Value value, String url, @Nullable String credentialSecret, Function<Value, String> secret) {
    Keys keys = new Keys(value, "forge", KEYS);
    Kind kind = keys.required("kind").oneOf(Kind.class);
    boolean ssh = Addresses.isSsh(url);
    Matcher parts = (ssh ? SSH : HTTP).matcher(url);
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
    return new ForgeSpec(
        kind,
        keys.find("api_url").map(Addresses::baseUrl).orElse(apiOf(kind, site)),
        project,
        keys.find("token_secret")
            .map(secret)
            .or(() -> Optional.ofNullable(ssh ? null : credentialSecret))
            .orElseThrow(() ->
                keys.missing("token_secret", "Name the secret that holds a token for its API.")),
        keys.find("merge_method").map(method -> method(method, kind)).orElse(MergeMethod.MERGE),
        keys.list("checks", Value::text),
        keys.find("checks_timeout")
            .map(Quantities::duration)
            .orElse(ForgeSpec.DEFAULT_CHECKS_TIMEOUT));
  }

  private static MergeMethod method(Value value, Kind kind) {
    MergeMethod method = value.oneOf(MergeMethod.class);
    if (kind == Kind.GITHUB && method == MergeMethod.FAST_FORWARD) {
      throw value.bad("is not a method that GitHub has", "Use merge, squash or rebase.");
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
