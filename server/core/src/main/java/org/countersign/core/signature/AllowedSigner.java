package org.countersign.core.signature;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** One line of {@link AllowedSigners}. */
record AllowedSigner(
    List<String> principals,
    List<String> namespaces,
    boolean authority,
    Instant validAfter,
    Instant validBefore,
    SshKey key) {
  private static final int LONGEST = 16 << 10;
  private static final Pattern FIRST_WORD = Pattern.compile("\"([^\"]++)\" ++|([^\" ]++) ++");
  private static final Pattern KEY = Pattern.compile("(ssh|ecdsa|sk)-");
  private static final Pattern OPTION =
      Pattern.compile(
          "(?i)(cert-authority|(namespaces|valid-after|valid-before)=\"([^\"]*+)\")([, ])");
  private static final Pattern TIME = Pattern.compile("(\\d{8}|\\d{12}|\\d{14})((?i:Z|UTC))?");
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss").withResolverStyle(ResolverStyle.STRICT);

  static AllowedSigner parse(String line, ZoneId zone) {
    Matcher first = FIRST_WORD.matcher(line);
    if (line.length() > LONGEST || !first.lookingAt() || line.startsWith("AAAA", first.end())) {
      throw bad("the line does not begin with a signer's name.");
    }
    String rest = line.substring(first.end());
    Map<String, String> options = new HashMap<>();
    boolean more = !KEY.matcher(rest).lookingAt();
    while (more) {
      Matcher option = OPTION.matcher(rest);
      if (!option.lookingAt() || !put(options, option)) {
        throw bad("an option is unknown, given twice, or without its quotes.");
      }
      more = option.group(4).equals(",");
      rest = rest.substring(option.end());
    }
    Instant after = time(options.get("valid-after"), zone, Instant.MIN);
    Instant before = time(options.get("valid-before"), zone, Instant.MAX);
    if (!before.isAfter(after)) {
      throw bad("`valid-before` must be later than `valid-after`.");
    }
    return new AllowedSigner(
        list(first.group(1) == null ? first.group(2) : first.group(1)),
        list(options.getOrDefault("namespaces", "*")),
        options.containsKey("cert-authority"),
        after,
        before,
        SshKey.parse(rest));
  }

  boolean names(String name) {
    return principals.contains(name) && admits(principals, name);
  }

  /** An authority's key signs certificates and nothing else. */
  boolean signsIn(String namespace) {
    return !authority && admits(namespaces, namespace);
  }

  private static boolean put(Map<String, String> options, Matcher option) {
    boolean flag = option.group(2) == null;
    String name = option.group(flag ? 1 : 2).toLowerCase(Locale.ROOT);
    return options.put(name, flag ? "" : option.group(3)) == null;
  }

  /** OpenSSH's pattern list: some pattern matches, and none that begins with {@code !}. */
  private static boolean admits(List<String> patterns, String text) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, text))
        && patterns.stream()
            .noneMatch(pattern -> pattern.startsWith("!") && matches(pattern.substring(1), text));
  }

  /** {@code *} and {@code ?}, going back only to the last star, so that no pattern is slow. */
  private static boolean matches(String pattern, String text) {
    int at = 0;
    int afterStar = -1;
    int resume = 0;
    int read = 0;
    while (read < text.length()) {
      if (pattern.startsWith("*", at)) {
        afterStar = ++at;
        resume = read;
      } else if (pattern.startsWith("?", at) || pattern.regionMatches(at, text, read, 1)) {
        at++;
        read++;
      } else if (afterStar >= 0) {
        at = afterStar;
        read = ++resume;
      } else {
        return false;
      }
    }
    return pattern.substring(at).chars().allMatch(c -> c == '*');
  }

  private static Instant time(@Nullable String text, ZoneId zone, Instant absent) {
    if (text == null) {
      return absent;
    }
    Matcher time = TIME.matcher(text);
    try {
      String digits = time.matches() ? (time.group(1) + "000000").substring(0, 14) : "";
      return LocalDateTime.parse(digits, SECONDS)
          .atZone(time.group(2) == null ? zone : ZoneOffset.UTC)
          .toInstant();
    } catch (DateTimeParseException _) {
      throw bad("a time is not like 20270131 or 20270131235959Z.");
    }
  }

  private static List<String> list(String commaSeparated) {
    return List.of(commaSeparated.split(",", -1));
  }

  private static Refusal bad(String reason) {
    return Refusal.badInput(
        "bad-signers", reason, "Write it like `NAME namespaces=\"wouf-a2a\" ssh-ed25519 KEY`.");
  }
}
