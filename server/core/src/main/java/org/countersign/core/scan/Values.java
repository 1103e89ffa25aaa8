package org.countersign.core.scan;

import java.util.regex.Pattern;

/** Tells a real value from what stands in for one. */
final class Values {
  private static final Pattern REFERENCE =
      Pattern.compile(
          "^(?:\\$[A-Za-z_]\\w*$|[<\\[{(]|%\\w{1,40}%?$|@\\w+@$|~?\\.{0,2}/|ENC[\\[(]|!\\w+$|[*&][a-zA-Z_-]+$|\\$\\d$|\\$2[aby]\\$|\\$argon2)|[$#%][{(]|\\{\\{|%s|://|\\.\\.\\.|\\*\\*\\*");

  private static final Pattern STAND_IN =
      Pattern.compile(
          "(?i)example|sample|dummy|fake|placeholder|redacted|change[_-]?(?:me|it)|^your|replace|xxxx|^(?:my|the|a)?[_-]?(?:pass(?:word|wd|wort|phrase)?|pwd?|secret|token|null|none|true|false|undefined|string|required|optional)$");

  private static final Pattern BLANKED = Pattern.compile("[xX]{12}");

  private Values() {}

  /** A variable, a template's gap, a file, a hash, or a word that asks to be replaced. */
  static boolean standsIn(String value) {
    return REFERENCE.matcher(value).find() || STAND_IN.matcher(value).find();
  }

  static boolean isBlankedOut(String token) {
    return BLANKED.matcher(token).find();
  }

  /**
   * Whether capitals, small letters and digits take turns as often as chance has it. Entropy alone
   * takes a long camel-case name for a key.
   */
  static boolean isRandom(CharSequence text, int from, int to, double leastBits) {
    int turns = 0;
    int before = 0;
    int small = 0;
    int inWords = 0;
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      int kind =
          c >= 'a' && c <= 'z' ? 'a' : c >= 'A' && c <= 'Z' ? 'A' : c >= '0' && c <= '9' ? '0' : 0;
      turns +=
          kind != 0 && before != 0 && kind != before && !(before == 'A' && kind == 'a') ? 1 : 0;
      before = kind;
      small = kind == 'a' ? small + 1 : 0;
      inWords += small == 4 ? 4 : small > 4 ? 1 : 0;
    }
    int length = to - from;
    return (turns * 3 >= length || (turns * 5 >= length && inWords * 4 < length))
        && entropy(text, from, to) >= leastBits;
  }

  /** Shannon's, in bits for each character. */
  private static double entropy(CharSequence text, int from, int to) {
    int[] counts = new int[128];
    for (int i = from; i < to; i++) {
      counts[text.charAt(i)]++;
    }
    double sum = 0;
    for (int count : counts) {
      double share = (double) count / (to - from);
      sum -= count == 0 ? 0 : share * Math.log(share);
    }
    return sum / Math.log(2);
  }
}
