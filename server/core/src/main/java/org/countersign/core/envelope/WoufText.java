package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.KEY_SHAPE;
import static org.countersign.core.envelope.EnvelopeFault.UNPRINTABLE;

import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WOUF's rules for every string of an envelope, which bind its senders too. */
final class WoufText {
  private static final Pattern LONG_WORD = Pattern.compile("[A-Za-z0-9+_=]{32,}");
  private static final Pattern UNPRINTED = Pattern.compile("[\\p{C}\\p{Z}&&[^ \n\t]]");

  private WoufText() {}

  static void check(ObjectNode envelope) {
    eachString(envelope.deepCopy().without(Members.SIG), WoufText::requireNoKey);
    eachString(envelope, WoufText::requirePrintable);
  }

  private static void requireNoKey(String text) {
    if (LONG_WORD.matcher(text).results().map(MatchResult::group).anyMatch(WoufText::isMixed)) {
      throw KEY_SHAPE.refusal(
          "WOUF takes a word of 32 or more characters with capitals, small letters and digits for a key.");
    }
  }

  private static boolean isMixed(String word) {
    return word.chars().anyMatch(Character::isUpperCase)
        && word.chars().anyMatch(Character::isLowerCase)
        && word.chars().anyMatch(Character::isDigit);
  }

  private static void requirePrintable(String text) {
    UNPRINTED
        .matcher(text)
        .results()
        .findFirst()
        .ifPresent(found -> {
          throw UNPRINTABLE.refusal(
              "WOUF does not take the character U+%04X.".formatted(found.group().codePointAt(0)));
        });
  }

  private static void eachString(JsonNode value, Consumer<String> check) {
    if (value.isString()) {
      check.accept(value.stringValue());
    }
    value.propertyNames().forEach(check);
    value.values().forEach(inner -> eachString(inner, check));
  }
}
