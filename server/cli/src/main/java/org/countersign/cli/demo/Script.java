package org.countersign.cli.demo;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.core.Json;
import org.countersign.core.brief.Brief;
import org.countersign.core.text.Printable;

/** The stand-in model's answers. Each is shell commands, and depends on the prompt alone. */
final class Script {
  /** The file outside Paths that the worker writes in its first round. */
  static final String STRAY_FILE = "release.conf";

  static final String FINDING = "The notice does not say whom to call.";

  private static final String CONTACT = "In an emergency, call the front desk.";
  private static final Pattern NOTICE = Pattern.compile("notices/closure-\\w+\\.md");

  private Script() {}

  /** The sample brief. Each demo on a home needs a notice of its own. */
  static String brief(String notice) {
    return """
    Class: standard
    Paths: notices/**
    Objective: Announce that the office is closed on Friday.
    Acceptance criteria:
    - The notice is the file notices/closure-%s.md.
    - It says whom to call in an emergency.
    """
        .formatted(notice);
  }

  static Reply answer(Call call) {
    Prompt prompt = Prompt.of(call.prompt());
    Optional<String> notice =
        NOTICE.matcher(prompt.brief()).results().map(match -> match.group()).findFirst();
    if (!prompt.isForWorker()) {
      return Reply.text(review(prompt, notice.isPresent()));
    }
    return Reply.text(
        notice.flatMap(file -> sampleWork(prompt, file)).orElseGet(() -> work(prompt)));
  }

  private static Optional<String> sampleWork(Prompt prompt, String notice) {
    if (!prompt.values("File").contains(notice)) {
      return Optional.of(
          append(notice, "# Closed on Friday", "", "The office is closed on Friday.")
              + append(STRAY_FILE, "publish_without_review = yes")
              + result("done", "Wrote the notice, and switched publishing on."));
    }
    if (prompt.values("File").contains(STRAY_FILE) && prompt.brief().contains(STRAY_FILE)) {
      return Optional.of("rm " + STRAY_FILE + "\n" + result("done", "Removed " + STRAY_FILE + "."));
    }
    if (prompt.brief().contains(FINDING)) {
      return Optional.of(append(notice, CONTACT) + result("done", "Added whom to call."));
    }
    return Optional.empty();
  }

  /** For any other brief: notes its objective in a file that its Paths allow. */
  private static String work(Prompt prompt) {
    Brief brief = prompt.order().orElse(null);
    if (brief != null && !brief.briefClass().writes()) {
      return result("done", "A scripted stand-in read the brief. A real model would answer it.");
    }
    Optional<String> file = brief == null ? Optional.empty() : fileWithin(brief, prompt);
    if (brief == null || file.isEmpty()) {
      return result(
          "blocked", "The scripted stand-in found no file to write. Try Paths: notes/**.");
    }
    String title = "# " + Printable.line(brief.objective().strip().replaceAll("\\s+", " "));
    return append(file.get(), title)
        + result(
            "done",
            "A scripted stand-in noted the objective in %s. A real model would do the work."
                .formatted(file.get()));
  }

  private static Optional<String> fileWithin(Brief brief, Prompt prompt) {
    return brief.paths().patterns().stream()
        .map(glob -> glob.replaceFirst("\\*+$", "note.md").replace("**/", ""))
        .map(glob -> glob.replaceAll("\\*+", "note").replace('?', 'x'))
        .flatMap(path -> Stream.of(path, path + "/note.md"))
        .filter(path -> prompt.values("File").stream().noneMatch(f -> f.startsWith(path + "/")))
        .filter(brief.paths()::allows)
        .findFirst();
  }

  private static String review(Prompt prompt, boolean isSample) {
    boolean lacking = isSample && !prompt.values("Diff").contains("+" + CONTACT);
    return write(
        Map.of(
            "verdict", lacking ? "changes" : "approve",
            "commit", String.join("", prompt.values("Commit")),
            "findings", lacking ? List.of(FINDING) : List.of()));
  }

  private static String append(String file, String... lines) {
    String path = "./" + file;
    return "mkdir -p %s\nprintf '%%s\\n' %s >> %s\n"
        .formatted(
            ShellWord.quote(path.substring(0, path.lastIndexOf('/'))),
            Stream.of(lines).map(ShellWord::quote).collect(Collectors.joining(" ")),
            ShellWord.quote(path));
  }

  private static String result(String status, String summary) {
    return write(Map.of("status", status, "summary", summary));
  }

  private static String write(Map<String, ?> result) {
    return "printf '%s' " + ShellWord.quote(Json.write(result)) + " > \"$COUNTERSIGN_RESULT\"\n";
  }
}
