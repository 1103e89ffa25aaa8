package org.countersign.core.sandbox;

import java.util.Locale;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Which variables a team file may assign to a bot. Letter case makes no difference. */
public final class AssignedVariables {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");
  private static final Pattern LIKE_A_SECRET =
      Pattern.compile(
          "SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|PRIVATE|SIGNING|SSH)KEY|TOKEN(?![A-Z])"
              + "|(?<![A-Z])(?:KEYS?|PASS|PW|PAT|AUTH|AUTHORIZATION|BEARER|COOKIE|JWT|CREDS)(?![A-Z])|_PWD$");

  /** What the runner, the gateway and the harnesses set, and what steers a CLI or its runtime. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?:COUNTERSIGN|ANTHROPIC|OPENAI|CLAUDE|CODEX|OPENCODE|GIT_CONFIG|GIT_SSL).*"
              + "|(?:LD|XDG|BUN|MCP|OTEL|BASH|OPENSSL|SSL_CERT)_.*"
              + "|.*(?:PROXY|_CA_BUNDLE|_CAINFO|SANDBOX)"
              + "|(?:DIS|EN)ABLE_(?:AUTOUPDATER|.*HOOK.*|.*MCP.*|TOOL_SEARCH)"
              + "|PATH|HOME|USER|LOGNAME|SHELL|LANG|TMPDIR|PWD|ENV|IFS|SHELLOPTS|BASHOPTS|PS4|ZDOTDIR"
              + "|JAVA_HOME|JAVA_TOOL_OPTIONS|PIP_CERT|GCONV_PATH"
              + "|NODE_(?:OPTIONS|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED)"
              + "|GIT_(?:DIR|WORK_TREE|EXEC_PATH|TEMPLATE_DIR)");

  private static final Pattern SECRET_VALUE =
      Pattern.compile(
          "://[^/@:\\s]*+:[^/@\\s]++@|(?<!\\w)(?:sk-|gh[pousr]_|github_pat_|glpat-)[\\w-]{16}|PRIVATE KEY-----");
  private static final int LONGEST_VALUE = 4096;
  private static final String NO_SECRETS =
      "No sandbox is given a secret, and all in the team can read its file.";

  private AssignedVariables() {}

  /** Refuses, and never repeats the value. */
  public static void check(String name, String value) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.badInput(
          "bad-name",
          "a variable of env has a name that a shell cannot read.",
          "Use up to 128 letters, digits and _, and start with a letter.");
    }
    if (RESERVED.matcher(name.toUpperCase(Locale.ROOT)).matches()) {
      throw Refusal.badInput(
          "variable-reserved",
          "env cannot set %s, which belongs to the sandbox or steers a harness.".formatted(name),
          "Remove it. Programs come from toolchain, and the model from provider.");
    }
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
    if (LIKE_A_SECRET.matcher(words).find()
        || LIKE_A_SECRET.matcher(name.toUpperCase(Locale.ROOT)).find()) {
      throw Refusal.badInput(
          "variable-like-secret",
          "env cannot set %s, whose name looks like a secret's.".formatted(name),
          NO_SECRETS + " Remove it, or rename it if it is none.");
    }
    if (value.length() > LONGEST_VALUE || !Printable.storable(value).equals(value)) {
      throw Refusal.badInput(
          "bad-value",
          "the value of %s is longer than %d characters, or is not text."
              .formatted(name, LONGEST_VALUE),
          "Put it in a file of the repository.");
    }
    if (SECRET_VALUE.matcher(value).find()) {
      throw Refusal.badInput(
          "variable-like-secret",
          "the value of %s looks like a password or a key.".formatted(name),
          NO_SECRETS + " Remove it.");
    }
  }
}
