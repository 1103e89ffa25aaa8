package org.countersign.core.team;

import java.util.regex.Pattern;
import org.countersign.core.sandbox.ImageName;
import org.countersign.core.text.Printable;

/** The names of the team file. They end up in URLs, paths, command lines and signed notes. */
public final class Names {
  static final Pattern TEAM = Pattern.compile("(?!.*\\.\\.)[a-z0-9]([a-z0-9._-]{0,61}[a-z0-9])?");
  static final Pattern MEMBER =
      Pattern.compile("(?!.*\\.\\.)[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");
  static final Pattern SECRET = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
  private static final Pattern LIKE_A_KEY =
      Pattern.compile("(?:sk-|gh[pousr]_|github_pat_|glpat-).{16,}");
  private static final Pattern MODEL = Pattern.compile("(?!-)\\p{Graph}{1,200}");

  // What git check-ref-format refuses, and names that git would read as something else.
  private static final Pattern NOT_A_BRANCH =
      Pattern.compile(
          "[\\p{Cc}\\p{Cf}\\p{Z}~^:?*\\[\\\\]|\\.\\.|@\\{|//|^[-/.]|/\\.|[/.]$|\\.lock(?:/|$)"
              + "|^(?:@|HEAD)$|^refs/");

  private Names() {}

  static String team(Value value) {
    return matching(value, TEAM, "lower-case letters");
  }

  /** The name of a repository, a provider or a bot. */
  public static String member(Value value) {
    return matching(value, MEMBER, "letters");
  }

  /** The message never repeats the value, which may be the secret itself. */
  static String secret(Value value) {
    String name = value.text();
    if (!SECRET.matcher(name).matches() || LIKE_A_KEY.matcher(name).matches()) {
      throw value.refusal(
          "bad-name",
          "needs the name of a secret, and never its value",
          "Choose a name such as MAIN_KEY, and store the value with \"countersign secret set\".");
    }
    return name;
  }

  public static String model(Value value) {
    if (!MODEL.matcher(value.text()).matches()) {
      throw value.refusal(
          "bad-name",
          "cannot be " + Printable.quoted(value.text()),
          "Give the model's id as the provider's API spells it, without spaces.");
    }
    return value.text();
  }

  static String image(Value value) {
    if (!ImageName.isValid(value.text())) {
      throw value.refusal(
          "bad-name",
          "cannot be " + Printable.quoted(value.text()),
          "Give the name of a container image, such as registry.example.org/bots/java:3.");
    }
    return value.text();
  }

  static String branch(Value value) {
    String name = value.text();
    if (name.length() > 200 || NOT_A_BRANCH.matcher(name).find()) {
      throw value.refusal(
          "bad-name",
          "cannot be " + Printable.quoted(name),
          "Give a branch's short name, such as main or release/2.");
    }
    return name;
  }

  private static String matching(Value value, Pattern pattern, String letters) {
    if (!pattern.matcher(value.text()).matches()) {
      throw value.refusal(
          "bad-name",
          "cannot be " + Printable.quoted(value.text()),
          "Use up to 63 %s (a to z) and digits, with - _ or . between them.".formatted(letters));
    }
    return value.text();
  }
}
