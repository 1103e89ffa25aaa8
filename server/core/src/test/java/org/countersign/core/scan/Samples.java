package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads a table of samples, each on one line: a label, a file name and a template. No secret or
 * phrase stands in the repository, since a template is filled in only here.
 *
 * <p>{@code ¦} is nothing, {@code ¶} a line feed, {@code «a20»} twenty characters of an alphabet,
 * {@code «U+200B»} that character, and {@code ‹text›} the text in base64.
 */
final class Samples {
  private static final String SMALL = "abcdefghijklmnopqrstuvwxyz";
  private static final String CAPITAL = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final String DIGITS = "0123456789";
  private static final Map<String, String> ALPHABETS =
      Map.of(
          "a", SMALL + CAPITAL + DIGITS,
          "b", SMALL + CAPITAL + DIGITS + "+/",
          "w", SMALL + CAPITAL + DIGITS + "-_",
          "A", CAPITAL + "234567",
          "h", DIGITS + "abcdef",
          "d", DIGITS,
          "l", SMALL);
  private static final Pattern GAP = Pattern.compile("«([^»]+)»");
  private static final Pattern ENCODED = Pattern.compile("‹([^‹›]*)›");

  record Sample(String label, String file, String template) {
    String text(Random random) {
      return fill(template, random);
    }
  }

  private Samples() {}

  static List<Sample> of(String table) {
    try (InputStream in = Samples.class.getResourceAsStream(table)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" +", 3))
          .map(cells -> new Sample(cells[0], cells[1], cells[2]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String fill(String template) {
    return fill(template, new Random(7));
  }

  static String fill(String template, Random random) {
    String text =
        GAP.matcher(template.replace("¦", "").replace('¶', '\n'))
            .replaceAll(gap -> Matcher.quoteReplacement(value(gap.group(1), random)));
    while (text.contains("‹")) {
      text =
          ENCODED
              .matcher(text)
              .replaceAll(
                  inner -> Base64.getEncoder().encodeToString(inner.group(1).getBytes(UTF_8)));
    }
    return text;
  }

  private static String value(String gap, Random random) {
    if (gap.startsWith("U+")) {
      return Character.toString(Integer.parseInt(gap.substring(2), 16));
    }
    // A leading ! spoils the checksum.
    int fault = gap.startsWith("!") ? 1 : 0;
    return switch (gap.substring(fault)) {
      case "iban" -> iban(random, fault);
      case "iban groups" -> inFours(iban(random, fault));
      case "card" -> card(random, fault);
      case "card groups" -> inFours(card(random, fault));
      case "ahv" -> ahv(random, fault);
      case "ahv groups" -> ahv(random, fault).replaceFirst("(...)(....)(....)", "$1.$2.$3.");
      default ->
          drawn(ALPHABETS.get(gap.substring(0, 1)), Integer.parseInt(gap.substring(1)), random);
    };
  }

  private static String drawn(String alphabet, int count, Random random) {
    return random
        .ints(count, 0, alphabet.length())
        .mapToObj(i -> "" + alphabet.charAt(i))
        .collect(Collectors.joining());
  }

  private static String inFours(String number) {
    return number.replaceAll("(....)(?=.)", "$1 ");
  }

  private static String iban(Random random, int fault) {
    String account = drawn(DIGITS, 17, random);
    int rest = new BigInteger(account + "121700").mod(BigInteger.valueOf(97)).intValue();
    return "CH%02d%s".formatted(98 - rest + fault, account);
  }

  private static String card(Random random, int fault) {
    String number = "4" + drawn(DIGITS, 14, random);
    int sum = 0;
    for (int i = 0; i < number.length(); i++) {
      int digit = number.charAt(i) - '0';
      sum += i % 2 == 0 ? "0246813579".charAt(digit) - '0' : digit;
    }
    return number + Math.floorMod(fault - sum, 10);
  }

  private static String ahv(Random random, int fault) {
    String number = "756" + drawn(DIGITS, 9, random);
    int sum = 0;
    for (int i = 0; i < number.length(); i++) {
      sum += (number.charAt(i) - '0') * (1 + 2 * (i % 2));
    }
    return number + Math.floorMod(fault - sum, 10);
  }
}
