package org.countersign.core.brief;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.re2j.Pattern;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for whole paths in a repository. {@code *} and {@code ?} stay inside one folder, and
 * {@code **} crosses any number of them. Matching takes time linear in the path's length.
 */
public final class Glob {
  private static final int MAX_LENGTH = 1024;
  private static final Pattern ABSOLUTE = Pattern.compile("^(/|[A-Za-z]:[/\\\\])");
  private static final Pattern ALTERNATIVES = Pattern.compile("\\{[^{}]*,[^{}]*\\}");

  private final String pattern;
  private final Pattern regex;
  private final String beginning;
  private final String ending;

  private Glob(String pattern) {
    this.pattern = pattern;
    this.regex = Pattern.compile(toRegex(pattern), Pattern.DOTALL);
    String[] literals = pattern.split("[*?]", -1);
    this.beginning = literals[0];
    this.ending = literals[literals.length - 1].replaceFirst("^/", "");
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Glob parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw tooLong(text);
    }
    if (ABSOLUTE.matcher(text).find()) {
      throw notRelative(text);
    }
    String pattern = String.join("/", segments(text.endsWith("/") ? text + "**" : text));
    check(pattern, text);
    return new Glob(pattern);
  }

  /** A path that is empty, absolute or goes through {@code ..} matches no glob. */
  public boolean matches(String path) {
    String plain = plain(path);
    return !plain.isEmpty() && matchesPlain(plain);
  }

  /** The path in its one spelling, or empty if no glob can match it. */
  static String plain(String path) {
    List<String> segments = segments(path);
    return path.startsWith("/") || segments.contains("..") ? "" : String.join("/", segments);
  }

  // Every file of a repository is held against the denied reads, so most must fail cheaply.
  boolean matchesPlain(String path) {
    return path.startsWith(beginning) && path.endsWith(ending) && regex.matches(path);
  }

  /** Whether it plainly matches every path that the other does. */
  boolean covers(Glob other) {
    return GlobCover.covers(pattern, other.pattern);
  }

  /** False if the plain text at the start or the end already rules out a shared path. */
  boolean endsAgreeWith(Glob other) {
    return (beginning.startsWith(other.beginning) || other.beginning.startsWith(beginning))
        && (ending.endsWith(other.ending) || other.ending.endsWith(ending));
  }

  @JsonValue
  public String pattern() {
    return pattern;
  }

  // macOS spells an accented letter as two code points, and other systems as one.
  private static List<String> segments(String path) {
    return Arrays.stream(Normalizer.normalize(path, Normalizer.Form.NFC).split("/", -1))
        .filter(segment -> !segment.isEmpty() && !segment.equals("."))
        .toList();
  }

  private static void check(String pattern, String typed) {
    if (pattern.isBlank()) {
      throw bad(typed, "names no file", "Write ** for everything.");
    }
    if (pattern.length() > MAX_LENGTH) {
      throw tooLong(typed);
    }
    if (pattern.startsWith("~") || ABSOLUTE.matcher(pattern).find()) {
      throw notRelative(typed);
    }
    if (pattern.contains("\\")) {
      throw bad(typed, "has a backslash", "Separate folders with /, and escape nothing.");
    }
    if (segments(pattern).contains("..")) {
      throw bad(
          typed, "has a \"..\" in it", "Write it from the repository's root, without \"..\".");
    }
    if (pattern.startsWith("!")) {
      throw bad(typed, "is an exception, and globs have none", "List only what is meant.");
    }
    if (ALTERNATIVES.matcher(pattern).find()) {
      throw bad(typed, "has alternatives in braces", "Write one glob for each of them.");
    }
    if (!Printable.storable(pattern).equals(pattern)) {
      throw bad(typed, "has a character that no file name can hold", "Remove it.");
    }
  }

  private static String toRegex(String pattern) {
    StringBuilder regex = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      int start = at;
      int c = pattern.codePointAt(at);
      at += Character.charCount(c);
      while (c == '*' && pattern.startsWith("*", at)) {
        at++;
      }
      if (c != '*') {
        regex.append(c == '?' ? "[^/]" : "\\x{" + Integer.toHexString(c) + "}");
      } else if (at - start == 1) {
        regex.append("[^/]*");
      } else if ((start == 0 || pattern.charAt(start - 1) == '/') && pattern.startsWith("/", at)) {
        regex.append("(?:.*/)?");
        at++;
      } else {
        regex.append(".*");
      }
    }
    return regex.toString();
  }

  private static Refusal tooLong(String typed) {
    return bad(typed, "is longer than " + MAX_LENGTH + " characters", "Shorten it with * or **.");
  }

  private static Refusal notRelative(String typed) {
    return bad(
        typed,
        "starts outside the repository",
        "Write it from the repository's root, such as src/**.");
  }

  private static Refusal bad(String typed, String fault, String remedy) {
    return Refusal.badInput(
        "bad-path", "The path %s %s.".formatted(Printable.quoted(typed), fault), remedy);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Glob glob && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
