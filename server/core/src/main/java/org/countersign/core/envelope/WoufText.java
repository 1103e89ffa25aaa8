package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.KEY_SHAPE;
import static org.countersign.core.envelope.EnvelopeFault.UNPRINTABLE;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** WOUF's rules for every string of an envelope, which bind its senders too. */
final class WoufText {
  private static final List<Pattern> KEYS =
      List.of(
          alone("\\w", "gh[pousr]_\\w{36,251}|github_pat_\\p{Alnum}{22}_\\p{Alnum}{59}"),
          alone("\\w", "(AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}"),
          alone("[\\w-]", "sk-ant-[\\w-]{20,}|sk-(proj|svcacct|admin)-[\\w-]{40,}"),
          alone("[\\w-]", "sk-[\\w-]{16,}T3BlbkFJ[\\w-]{16,}|AIza[\\w-]{35}"),
          Pattern.compile("(?<![\\w-])((xox[abeprs]|xapp)-\\d{1,16}|xwfp)-[\\p{Alnum}-]{10}"),
          Pattern.compile("hooks\\.slack\\.com/services/T[A-Z0-9]+/B[A-Z0-9]+/\\p{Alnum}{20}"),
          Pattern.compile("(?<![\\w-])AGE-SECRET-KEY-1[0-9A-Z]{58}(?!\\w)"),
          Pattern.compile("-{4} ?BEGIN [A-Z0-9 _-]{0,40}PRIVATE KEY( BLOCK)? ?-{4}"));
  private static final Pattern LONG_WORD = Pattern.compile("[\\w+=]{32,}");
  private static final Pattern UNPRINTED = Pattern.compile("[\\p{C}\\p{Z}&&[^ \n\t]]");

  private WoufText() {}

  /** Keys come first, so that no later refusal can repeat one. */
  static void check(ObjectNode envelope) {
    Members.eachString(envelope.deepCopy().without(Members.SIG), WoufText::requireNoKey);
    Members.eachString(envelope, WoufText::requirePrintable);
  }

  /** In code points, as Python counts. */
  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  static void requireAtMost(String part, int length, int most) {
    if (length > most) {
      throw EnvelopeFault.BAD_BODY.refusal(
          "For WOUF, \"%s\" is too long: it counts %d, and the limit is %d."
              .formatted(part, length, most));
    }
  }

  /**
   * WOUF keeps a question or a decision as an event of at most 3,000 characters of ASCII JSON.
   *
   * @param frame what that event takes beside these texts
   */
  static void requireFitsEvent(String part, String texts, int frame) {
    int escaped = texts.chars().map(c -> c > '~' ? 6 : "\"\\\n".indexOf(c) >= 0 ? 2 : 1).sum();
    requireAtMost(part, escaped, 3000 - frame);
  }

  private static void requireNoKey(String text) {
    if (KEYS.stream().anyMatch(key -> key.matcher(text).find())) {
      throw KEY_SHAPE.refusal("WOUF does not take a text that has the shape of a secret key.");
    }
    if (LONG_WORD.matcher(text).results().map(MatchResult::group).anyMatch(WoufText::isMixed)) {
      throw KEY_SHAPE.refusal(
          "WOUF takes a word of 32 or more characters for a key, if it mixes capitals, small letters and digits.");
    }
  }

  private static boolean isMixed(String word) {
    return word.chars().anyMatch(Character::isUpperCase)
        && word.chars().anyMatch(Character::isLowerCase)
        && word.chars().anyMatch(Character::isDigit);
  }

  private static void requirePrintable(String text) {
    Matcher found = UNPRINTED.matcher(text);
    if (found.find()) {
      String character = "U+%04X".formatted(found.group().codePointAt(0));
      throw UNPRINTABLE.refusal("WOUF does not take the character %s.".formatted(character));
    }
  }

  private static Pattern alone(String keyCharacter, String shapes) {
    return Pattern.compile("(?<!" + keyCharacter + ")(" + shapes + ")(?!" + keyCharacter + ")");
  }
}
