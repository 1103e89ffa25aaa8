package org.countersign.core.scan;

import static org.countersign.core.scan.Severity.HIGH;
import static org.countersign.core.scan.Severity.MEDIUM;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Credentials that only their surroundings give away. */
final class Credentials {
  /** From the end of a name to the end of its value: in quotes, in an XML element, or bare. */
  private static final String ASSIGNED =
      "(?:[_.-]?(?:prod|production|live|value|\\d))?"
          + "(?:>(?<element>[^<\\s]{4,200}+)</"
          + "|(?:\\\\?[\"'])?\\]?(?:: ?(?:string|str)\\b)?[ \\t]{0,40}+(?::=|=>|=|:|\" value=)(?![=:])"
          + "(?:\\s{0,80}+\\\\?(?<quote>[\"'`])(?<quoted>[^\\s\"'`\\\\]{4,200}+)\\\\?\\k<quote>"
          + "|(?<gap>[ \\t]{0,40}+)(?<bare>[^\\s\"'`\\\\;,&<>()\\[\\]{}]{4,200}+)(?![(\\[{<])))";

  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i)(?:pass(?:word|wd|wort|phrase)|pwd|[_.]pass|kennwort|mot[ _-]?de[ _-]?passe|parola[ _]d.ordine)"
              + ASSIGNED);
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(?:secret(?:[_-]?key(?:_base)?)?|(?<!(?:page|next|continuation)_?)token|credentials?|_auth|geheimnis|jeton|segreto|(?:api|access|private|signing|encryption|auth)[_.-]?key)"
              + ASSIGNED);
  private static final Pattern HEADER =
      Pattern.compile("(?i)(?:bearer|basic) {1,4}([\\w.~+/-]{16,2000}+={0,2})");
  private static final Pattern URI =
      Pattern.compile(
          "://(?!:pserver:)([^\\s:/@\"'<>]{0,100}+):([^\\s/@\"'<>\\\\]{1,200}+)@([\\w.\\[$-]{1,200}+)");

  private static final Pattern STRONG =
      Pattern.compile("(?=.*[A-Za-z\\x7F])(?=.*(?:\\d|[!@#$%^*+~?].|[!#])).{8,}");
  private static final Pattern NAME =
      Pattern.compile(
          "[A-Za-z_$]+(?:[?!]?[.:/_-]+[A-Za-z_$][A-Za-z]+\\d?)+[!?]?|[\\^~]?\\d+\\.[\\dx]+\\..*");
  private static final Pattern ABOUT_PASSWORDS =
      Pattern.compile("(?i)pass|kennwort|parola|contrase|\\x7F");
  private static final Pattern NOWHERE =
      Pattern.compile(
          "(?i)(?:.*\\.)?(?:example(?:\\.\\w+)?|invalid|test|localhost)|127\\..*|host(?:name)?");

  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private record Value(String text, int to, boolean bare) {}

  private Credentials() {}

  static List<Check> checks() {
    return List.of(
        Check.anywhere(
            "passw|passphrase|pwd|_pass|.pass|kennwort|mot de passe|mot_de_passe|mot-de-passe|motdepasse|parola",
            Credentials::password),
        Check.anywhere(
            "secret|token|credential|_auth|geheimnis|jeton|segreto|" + keyNames(),
            Credentials::secret),
        Check.word("bearer |basic ", Credentials::header),
        Check.anywhere("://", Credentials::uri));
  }

  private static String keyNames() {
    return Stream.of("api", "access", "private", "signing", "encryption", "auth")
        .flatMap(kind -> Stream.of("", "_", ".", "-").map(joint -> kind + joint + "key"))
        .collect(Collectors.joining("|"));
  }

  private static void password(Window window, int start) {
    Value value = assigned(window, PASSWORD, start);
    if (value == null || NAME.matcher(value.text()).matches()) {
      return;
    }
    String text = value.text();
    if (STRONG.matcher(text).matches()
        || (text.length() >= 16 && Values.isRandom(text, 0, text.length(), 3))) {
      window.report(Rule.PASSWORD_ASSIGNMENT, HIGH, start, value.to());
    } else if (!ABOUT_PASSWORDS.matcher(text).find()
        && (!value.bare() || window.charAt(value.to()) == '\n')) {
      window.report(Rule.PASSWORD_ASSIGNMENT, MEDIUM, start, value.to());
    }
  }

  private static void secret(Window window, int start) {
    Value value = assigned(window, SECRET, start);
    if (value != null
        && value.text().length() >= 16
        && Values.isRandom(value.text(), 0, value.text().length(), 3)) {
      window.report(Rule.SECRET_ASSIGNMENT, HIGH, start, value.to());
    }
  }

  private static @Nullable Value assigned(Window window, Pattern pattern, int start) {
    Matcher match = window.match(pattern, start);
    if (match == null) {
      return null;
    }
    boolean bare = match.start("bare") >= 0;
    // In code a bare value is an expression, unless it is part of a connection string or a query.
    if (bare
        && window.format == Format.CODE
        && (!match.group("gap").isEmpty() || ";?&".indexOf(window.charAt(start - 1)) < 0)) {
      return null;
    }
    if (bare && !match.group("gap").isEmpty() && ";)".indexOf(window.charAt(match.end())) >= 0) {
      return null;
    }
    String group = bare ? "bare" : match.start("quoted") >= 0 ? "quoted" : "element";
    String text = match.group(group);
    return Values.standsIn(text) ? null : new Value(text, match.end(group), bare);
  }

  private static void header(Window window, int start) {
    Matcher match = window.match(HEADER, start);
    if (match != null
        && !Values.standsIn(match.group(1))
        && Values.isRandom(window, match.start(1), match.end(1), 3)) {
      window.report(Rule.AUTHORIZATION_HEADER, HIGH, start, match.end());
    }
  }

  private static void uri(Window window, int start) {
    Matcher match = window.match(URI, start);
    if (match == null || Values.standsIn(match.group(2))) {
      return;
    }
    // The digits of an escape make no password strong.
    String password = ESCAPE.matcher(match.group(2)).replaceAll("_");
    boolean strong = STRONG.matcher(password).matches();
    boolean real =
        NOWHERE.matcher(match.group(3)).matches()
            ? strong && password.length() >= 10
            : strong || password.length() >= 10;
    window.report(Rule.URI_PASSWORD, real ? HIGH : MEDIUM, start, match.end(2));
  }
}
