package org.countersign.core.scan;

import static org.countersign.core.scan.Severity.HIGH;
import static org.countersign.core.scan.Severity.LOW;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Credentials that their shape gives away. */
final class Tokens {
  private static final Pattern KEY_HEADER =
      Pattern.compile("BEGIN (?:[A-Z0-9]{2,10} ){0,2}PRIVATE KEY(?: BLOCK)? ?-{4,5}");

  /** Armour headers, and what a string literal or a comment puts between lines. */
  private static final String BETWEEN =
      "(?:[\\s\"'`+,#*>]{1,200}+|\\\\{1,2}[nr]?|//|(?:Proc-Type|DEK-Info|Version|Comment):[^\\n\\\\]{0,100}+){0,24}+";

  private static final Pattern KEY_BODY =
      Pattern.compile(
          BETWEEN
              + "([A-Za-z0-9+/]{16})(?:[^-]{0,7000}+(?=-{4,5} ?END)|(?:[A-Za-z0-9+/]++|\\n(?=[A-Za-z0-9+/]{16})){0,200}+)");

  /** The first line of an OpenSSH key names its format, and holds nothing of the key. */
  private static final Pattern PREAMBLE_ALONE =
      Pattern.compile(
          "b3BlbnNzaC1rZXktdjE[A-Za-z0-9+/]{51}(?![A-Za-z0-9+/])"
              + BETWEEN
              + "(?![A-Za-z0-9+/.-])");

  private Tokens() {}

  static List<Check> checks() {
    return List.of(
        shape(Rule.ANTHROPIC_KEY, "sk-ant-", "sk-ant-[a-z]{3,5}\\d\\d-[\\w-]{20,200}+"),
        shape(
            Rule.AWS_ACCESS_KEY, "akia|asia|abia|acca", "A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![+/])"),
        shape(
            Rule.AZURE_KEY,
            "accountkey|sharedaccesskey",
            "(?:Account|SharedAccess)Key=[A-Za-z0-9+/]{43,86}+={1,2}"),
        // 32 bytes in base64. Both letter cases tell it from a long name.
        shape(
            Rule.COUNTERSIGN_TOKEN,
            "cs_",
            "(?<![_-])cs_(?=[\\w-]{0,42}[A-Z])(?=[\\w-]{0,42}[a-z])[\\w-]{42}[AEIMQUYcgkosw048](?![_-])"),
        shape(Rule.DIGITALOCEAN_TOKEN, "dop_v0_|doo_v0_|dor_v0_", "do[por]_v1_[a-f0-9]{64}"),
        shape(Rule.DOCKER_TOKEN, "dckr_", "dckr_[po]at_[\\w-]{27,64}+"),
        shape(
            Rule.GITHUB_TOKEN,
            "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_",
            "gh[pousr]_[A-Za-z0-9]{36,255}+|github_pat_\\w{60,255}+"),
        shape(
            Rule.GITLAB_TOKEN, "glpat-|gldt-|glrt-|glptt-", "gl(?:pat|dt|rt|ptt)-[\\w-]{20,255}+"),
        shape(
            Rule.GOOGLE_KEY,
            "aiza|gocspx-|ya00.",
            "AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{40,2000}+"),
        shape(Rule.HUGGINGFACE_TOKEN, "hf_", "hf_[A-Za-z0-9]{34,40}+"),
        shape(Rule.NPM_TOKEN, "npm_", "npm_[A-Za-z0-9]{36}"),
        shape(
            Rule.OPENAI_KEY,
            "sk-",
            "sk-(?:(?:proj|svcacct|admin)-[\\w-]{32,255}+|[A-Za-z0-9]{32,64}+)"),
        shape(Rule.PYPI_TOKEN, "pypi-age", "pypi-AgE[\\w-]{50,1000}+"),
        shape(Rule.SENDGRID_KEY, "sg.", "SG\\.[\\w-]{22}\\.[\\w-]{43}"),
        shape(
            Rule.SHOPIFY_TOKEN,
            "shpat_|shpca_|shppa_|shpss_",
            "shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}"),
        shape(
            Rule.SLACK_TOKEN,
            "xox|xapp-|hooks.slack.",
            "(?:xox[abeprs]|xapp)-\\d[A-Za-z0-9-]{9,255}+|hooks\\.slack\\.com/services/T\\w{6,12}+/B\\w{6,12}+/\\w{20,40}+"),
        shape(
            Rule.STRIPE_KEY,
            "sk_live_|sk_test_|rk_live_|rk_test_",
            "[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}+"),
        shape(Rule.WEBHOOK_SECRET, "whsec_", "whsec_[A-Za-z0-9+/]{32,88}+"),
        shape(Rule.VAULT_TOKEN, "hvs.|hvb.", "hv[sb]\\.[A-Z0-9a-z][\\w-]{23,500}+(?!\\()"),
        shape(Rule.PRIVATE_KEY, "age-secret-key-", "AGE-SECRET-KEY-1[A-Z0-9]{58}"),
        shape(
            Rule.PRIVATE_KEY,
            "private-lines:",
            "Private-Lines: \\d{1,3}\\s{1,4}[A-Za-z0-9+/=]{40,64}+"),
        shape(Rule.JWT, "eyj", "(?<![_-])eyJ[\\w-]{10,4000}+\\.[\\w-]{10,7000}+\\.[\\w-]{6,1400}+"),
        Check.word("begin ", Tokens::privateKey));
  }

  private static Check shape(Rule rule, String literals, String shape) {
    Pattern pattern = Pattern.compile("(?:" + shape + ")(?![A-Za-z0-9])");
    return Check.word(
        literals,
        (window, start) -> {
          Matcher token = window.match(pattern, start);
          if (token != null) {
            window.report(
                rule, Values.isBlankedOut(token.group()) ? LOW : HIGH, start, token.end());
          }
        });
  }

  /** A header alone is what every program that reads keys contains. */
  private static void privateKey(Window window, int start) {
    Matcher header = window.match(KEY_HEADER, start);
    if (header != null) {
      Matcher body = window.match(KEY_BODY, header.end());
      if (body != null
          && !Values.isBlankedOut(body.group(1))
          && window.match(PREAMBLE_ALONE, body.start(1)) == null) {
        window.report(Rule.PRIVATE_KEY, HIGH, start, body.end());
      } else {
        window.report(Rule.PRIVATE_KEY, LOW, start, header.end());
      }
    }
  }
}
