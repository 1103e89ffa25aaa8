package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.scan.Rule;
import org.countersign.core.scan.Scanner;
import org.countersign.core.text.Printable;

/** Makes a feed's words one short line of plain text. Anybody can get words into an advisory. */
final class FeedText {
  static final int LONGEST = 300;
  static final String WITHHELD = "(Withheld, since it reads like an instruction to a bot.)";

  private static final Scanner SCANNER = new Scanner();
  private static final Set<Rule> INSTRUCTIONS =
      EnumSet.of(Rule.INSTRUCTION_OVERRIDE, Rule.ROLE_CHANGE, Rule.AUTHORITY_CLAIM);
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\x85]+");
  private static final Pattern HIDDEN =
      Pattern.compile(
          "[\\p{C}\\uFE00-\\uFE0F\\x{E0100}-\\x{E01EF}\\u034F\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180F\\u2800]");
  private static final Pattern TAG = Pattern.compile("<!--.*?(?:-->|$)|<[/!?]?[A-Za-z|][^<>]*>");
  private static final Pattern LINK = Pattern.compile("!?\\[([^\\[\\]]*)]\\([^()]*\\)");
  private static final Pattern MARKS = Pattern.compile("[`*]+|(?:^| )#+(?= )");

  private FeedText() {}

  static String of(String text) {
    String folded = Normalizer.normalize(Printable.clip(text, 4 * LONGEST), Normalizer.Form.NFKC);
    String seen = HIDDEN.matcher(SPACE.matcher(folded).replaceAll(" ")).replaceAll("");
    String plain =
        MARKS
            .matcher(LINK.matcher(TAG.matcher(seen).replaceAll("")).replaceAll("$1"))
            .replaceAll("");
    // What is left of a bracket, as in "< 2.0", can no longer open a tag or a link.
    String line =
        Printable.clip(
            SPACE
                .matcher(plain)
                .replaceAll(" ")
                .strip()
                .replace('<', '‹')
                .replace('>', '›')
                .replace("](", "] ("),
            LONGEST);
    return instructs(line) ? WITHHELD : line;
  }

  private static boolean instructs(String text) {
    return SCANNER.scan("feed.txt", text.getBytes(UTF_8)).findings().stream()
        .anyMatch(finding -> INSTRUCTIONS.contains(finding.rule()));
  }
}
