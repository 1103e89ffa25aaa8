package org.countersign.core.authority;

import com.google.re2j.Pattern;
import java.text.Normalizer;
import java.util.Locale;

/** The files from which some harness takes its instructions. A change to one relaxes a rule. */
public final class TrustRoots {
  // At any depth, in any case, and also as a link in the folder's place.
  private static final Pattern PATH =
      Pattern.compile(
          "(?:.*/)?(?:(?:agents|claude|gemini)(?:\\.(?:local|override))?\\.md|\\.mcp\\.json|\\.cursorrules"
              + "|(?:\\.(?:agents|claude|codex|gemini|cursor|copilot|goose)"
              + "|\\.github/(?:copilot[^/]*|instructions|prompts|agents|chatmodes|skills|hooks|countersign)"
              + "|\\.vscode/mcp\\.json)(?:/.*)?|\\.github"
              // What `pack render` takes out of the others next time.
              + "|\\.countersign(?:/render\\.json)?)",
          Pattern.DOTALL);

  private TrustRoots() {}

  public static boolean includes(String path) {
    return PATH.matches(Normalizer.normalize(path, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT));
  }
}
