package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.Home;

/** The server's log files, and what they say about a start. */
record ServerLog(Home home) {
  private static final Pattern RECORD_START = Pattern.compile("(?m)^(?=\\d{4}-\\d\\d-\\d\\dT)");
  private static final Pattern SEVERE = Pattern.compile("^\\S+ SEVERE \\S* ");

  /** A failure in CDI comes as one line, with the innermost message after the last two dashes. */
  private static final Pattern WRAPPING =
      Pattern.compile(
          "^(.*CDI deployment failure:.* -- |(Caused by: )?(org\\.countersign\\.core\\.Refusal: )?)");

  private static final int LONGEST_CAUSE = 600;

  /** The newest of the files that the server rotates. */
  Path file() {
    return HomeFiles.logs(home).resolve("server.0.log");
  }

  /** What the JVM itself prints. */
  Path output() {
    return HomeFiles.logs(home).resolve("java.0.log");
  }

  /** Makes room for a new start, so that nothing read later comes from an earlier one. */
  void begin() throws IOException {
    HomeFiles.freshLog(home, "server");
    HomeFiles.freshLog(home, "java");
  }

  /** Payara says this whether or not the application was deployed. */
  boolean saysReady() {
    return HomeFiles.textOrEmpty(file()).contains(" ready in ");
  }

  /** The innermost cause of the first severe record, or else the JVM's last words. */
  String cause() {
    String cause =
        firstSevere(HomeFiles.textOrEmpty(file()))
            .or(() -> lastWords(HomeFiles.textOrEmpty(output())))
            .orElse("its log names no cause");
    return cause.length() > LONGEST_CAUSE ? cause.substring(0, LONGEST_CAUSE) + "…" : cause;
  }

  private static Optional<String> firstSevere(String log) {
    List<String> severe =
        RECORD_START.splitAsStream(log).filter(text -> SEVERE.matcher(text).find()).toList();
    return severe.stream()
        .filter(text -> text.contains("\n\tat "))
        .findFirst()
        .or(() -> severe.stream().findFirst())
        .map(ServerLog::innermost);
  }

  /** A refusal is written for people, so it wins over the cause that it wraps. */
  private static String innermost(String record) {
    List<String> lines =
        SEVERE.matcher(record).replaceFirst("").lines().filter(l -> !l.startsWith("\t")).toList();
    String line =
        lines.reversed().stream()
            .filter(l -> l.matches("(Caused by: )?org\\.countersign\\.core\\.Refusal: .*"))
            .findFirst()
            .or(() ->
                lines.reversed().stream().filter(l -> l.startsWith("Caused by: ")).findFirst())
            .orElseGet(() -> String.join(" ", lines));
    return WRAPPING.matcher(line).replaceFirst("").strip();
  }

  private static Optional<String> lastWords(String output) {
    List<String> lines =
        output.lines().filter(l -> !l.isBlank() && !l.matches("(\t|WARNING).*")).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - 3), lines.size());
    return Optional.of(String.join(" ", last)).filter(text -> !text.isEmpty());
  }
}
