package org.countersign.core.shell;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.countersign.core.sandbox.SandboxPaths;

/** What one shell knows: its variables, of which its folder is one. */
final class Scope {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+(\\[.*)?\\+?");

  private final Map<String, String> variables;

  Scope(String folder) {
    this(
        Map.of(
            "PWD",
            folder,
            "HOME",
            SandboxPaths.HOME,
            "TMPDIR",
            "/tmp",
            "SHELL",
            "/bin/sh",
            "COUNTERSIGN_BASE",
            SandboxPaths.BASE,
            "COUNTERSIGN_RESULT",
            SandboxPaths.RESULT));
  }

  private Scope(Map<String, String> variables) {
    this.variables = new HashMap<>(variables);
  }

  Scope copy() {
    return new Scope(variables);
  }

  int size() {
    return variables.size();
  }

  String get(String name) {
    return variables.getOrDefault(name, Gaps.UNKNOWN);
  }

  void set(String name, String value) {
    variables.put(name, value);
  }

  String folder() {
    return get("PWD");
  }

  void enter(String path) {
    String next = path.equals("-") ? get("OLDPWD") : PathText.resolve(folder(), path);
    set("OLDPWD", folder());
    // Longer than any real path, and each later step would carry it along.
    set("PWD", next.length() > 512 ? Gaps.UNKNOWN : next);
  }

  /** Sets a variable if the word is an assignment, and says whether it is. */
  boolean assign(String word) {
    int equals = endOfName(word);
    if (equals > 0) {
      boolean appends = word.charAt(equals - 1) == '+';
      String name = word.substring(0, appends ? equals - 1 : equals);
      set(name, (appends ? Gaps.UNKNOWN : "") + word.substring(equals + 1));
    }
    return equals > 0;
  }

  static boolean isAssignment(String word) {
    return endOfName(word) > 0;
  }

  private static int endOfName(String word) {
    int equals = word.indexOf('=');
    return equals > 0 && NAME.matcher(word).region(0, equals).matches() ? equals : -1;
  }
}
