package org.countersign.core.scan;

import static org.countersign.core.scan.Severity.HIGH;
import static org.countersign.core.scan.Severity.MEDIUM;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Numbers that name a person or an account, and carry a checksum. */
final class PersonalNumbers {
  /** Each country with the length of its IBANs. */
  private static final String COUNTRIES =
      "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 HR21 HU28 "
          + "IE22 IL23 IS26 IT27 JO30 KW30 KZ20 LB28 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MT31 MU30 NL18 NO15 PK24 PL28 PT25 QA29 RO24 RS22 SA24 SE24 SI19 SK24 SM27 TN24 TR26 UA29 VA22 XK20";

  private static final String END = "(?![A-Za-z0-9_]|[.-]\\d)";
  private static final Pattern CARD =
      Pattern.compile(
          "(?:\\d{13,19}+|\\d{4}([ -])(?:\\d{4}\\1\\d{4}\\1\\d{4}|\\d{6}\\1\\d{4,5})(?! [0-9A-F]{4}))"
              + END);
  private static final Pattern ISSUED =
      Pattern.compile(
          "4\\d{15}|(?:5[1-5]|2[3-6]|35|6[25])\\d{14}|(?:222|27[01]|64[4-9])\\d{13}|(?:2720|6011)\\d{12}|3[47]\\d{13}|3[068]\\d{12}");
  private static final Pattern CARD_WORD =
      Pattern.compile("(?i)(?<!dis|wild)card(?!inal)|karte|cart[ae]|visa|amex|\\b(?:pan|cc)\\b");
  private static final Pattern GROUP = Pattern.compile("(?=.{0,3}\\d)[0-9A-F]{4} ");
  private static final Pattern AHV = Pattern.compile("756([. ]?)\\d{4}\\1\\d{4}\\1\\d\\d" + END);
  private static final Pattern AHV_WORD = Pattern.compile("(?i)ahv|avs|oasi|sozialvers|social");

  private PersonalNumbers() {}

  static List<Check> checks() {
    return Stream.concat(
            Arrays.stream(COUNTRIES.split(" ")).map(PersonalNumbers::iban),
            Stream.of(
                Check.word("0000000000000|0000 0000|0000-0000", PersonalNumbers::card),
                Check.word("0000000000000|000.0000.|000 0000 ", PersonalNumbers::ahv)))
        .toList();
  }

  private static Check iban(String country) {
    int length = Integer.parseInt(country.substring(2));
    return Check.word(
        country.substring(0, 2) + "00", (window, start) -> iban(window, start, length));
  }

  private static void iban(Window window, int start, int length) {
    StringBuilder iban = new StringBuilder();
    int at = start;
    while (iban.length() < length) {
      if (iban.length() % 4 == 0 && " \n".indexOf(window.charAt(at)) >= 0) {
        at++;
      }
      if (!window.isAlphanumeric(at) || Character.isLowerCase(window.charAt(at))) {
        return;
      }
      iban.append(window.charAt(at++));
    }
    int rest = 0;
    for (int i = 0; i < length; i++) {
      int value = Character.digit(iban.charAt((i + 4) % length), 36);
      rest = (rest * (value < 10 ? 10 : 100) + value) % 97;
    }
    if (rest == 1 && !window.isAlphanumeric(at)) {
      // One in 97 hexadecimal constants of the right length would pass.
      boolean hex =
          iban.chars().skip(2).anyMatch(c -> c > '9') && iban.chars().allMatch(c -> c <= 'F');
      window.report(Rule.IBAN, hex ? MEDIUM : HIGH, start, at);
    }
  }

  private static void card(Window window, int start) {
    Matcher match = standsAlone(window, start) ? window.match(CARD, start) : null;
    if (match == null) {
      return;
    }
    String digits = digits(match);
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int value = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
      sum += value / 10 + value % 10;
    }
    if (sum % 10 == 0 && ISSUED.matcher(digits).matches()) {
      report(window, Rule.CARD_NUMBER, match, CARD_WORD);
    }
  }

  private static void ahv(Window window, int start) {
    Matcher match = standsAlone(window, start) ? window.match(AHV, start) : null;
    if (match == null) {
      return;
    }
    String digits = digits(match);
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      sum += (digits.charAt(i) - '0') * (i % 2 == 0 ? 1 : 3);
    }
    if (sum % 10 == 0) {
      report(window, Rule.AHV_NUMBER, match, AHV_WORD);
    }
  }

  /** One in ten numbers passes a check digit, so it takes the usual groups or a word to be sure. */
  private static void report(Window window, Rule rule, Matcher match, Pattern word) {
    boolean sure = match.end(1) > match.start(1) || window.follows(word, match.start(), 80);
    window.report(rule, sure ? HIGH : MEDIUM, match.start(), match.end());
  }

  /** Not the decimals of a fraction, nor the tail of a longer row of groups. */
  private static boolean standsAlone(Window window, int start) {
    char before = window.charAt(start - 1);
    if (before == ' ') {
      return window.charAt(start + 4) != ' ' || !window.follows(GROUP, start, 5);
    }
    return before != '.' && before != '-' && before != '_';
  }

  private static String digits(Matcher match) {
    return match.group().replace(" ", "").replace("-", "").replace(".", "");
  }
}
