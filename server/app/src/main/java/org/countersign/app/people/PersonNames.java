package org.countersign.app.people;

import java.text.Normalizer;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** What a person may be called, and which names count as one. */
final class PersonNames {
  private static final int LONGEST = 80;
  private static final String ERASED = "Erased person";
  private static final Pattern SPACES = Pattern.compile("\\p{Zs}+");
  private static final Pattern INVISIBLE =
      Pattern.compile("[\\p{Cf}\\uFE00-\\uFE0F\\u034F\\u115F\\u1160]");
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private PersonNames() {}

  /** The name as it is stored. */
  static String checked(String typed) {
    String name = tidy(Normalizer.normalize(typed, Normalizer.Form.NFC));
    if (name.length() > LONGEST) {
      throw bad("A name has at most %d characters.".formatted(LONGEST), "Shorten it.");
    }
    if (!Printable.line(name).equals(name)) {
      throw bad(
          "The name %s has a line break or a control character.".formatted(Printable.quoted(name)),
          "Remove it.");
    }
    String key = key(name);
    if (key.codePoints().noneMatch(Character::isLetterOrDigit)) {
      throw bad("A name needs a letter or a digit.", "Give the name that colleagues know.");
    }
    if (ID.matcher(key).matches() || key.startsWith(key(ERASED))) {
      throw bad(
          "The name %s could be taken for somebody else.".formatted(Printable.quoted(name)),
          "Give the name that colleagues know.");
    }
    return name;
  }

  /** For a name that nobody here can correct. It leaves room for a number after it. */
  static String usable(String offered) {
    try {
      return checked(Printable.clip(offered, LONGEST - 10));
    } catch (Refusal unusable) {
      return "Person";
    }
  }

  /** The same for names that differ only in letter case, spacing or characters that do not show. */
  static String key(String name) {
    String plain =
        INVISIBLE.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD)).replaceAll("");
    // By way of capitals, so that both sigmas, and ß and ss, come out alike.
    return tidy(plain).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  static String erased(UUID id) {
    return ERASED + " " + id.toString().substring(0, 8);
  }

  private static String tidy(String text) {
    return SPACES.matcher(text).replaceAll(" ").strip();
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-name", reason, remedy);
  }
}
