package org.countersign.app.run;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Rule;
import org.countersign.core.scan.Severity;
import org.countersign.core.task.ScreenedText;

/** Masks and screens the texts of one reply, and remembers what the scanner found in them. */
final class ScreenedReply {
  private final SecretMask mask;
  private final Set<Rule> found = EnumSet.noneOf(Rule.class);

  ScreenedReply(SecretMask mask) {
    this.mask = mask;
  }

  String in(String text) {
    ScreenedText screened = ScreenedText.of(mask.in(text));
    screened.findings().stream()
        .filter(finding -> finding.severity() != Severity.LOW)
        .map(Finding::rule)
        .forEach(found::add);
    return screened.text();
  }

  List<String> in(List<String> texts) {
    return texts.stream().map(this::in).toList();
  }

  /** The bot's flags, and one for each rule that has found something so far. So it comes last. */
  List<String> flags(List<String> raised) {
    List<String> flags = new ArrayList<>(in(raised));
    found.forEach(rule ->
        flags.add(
            "The scanner found %s in this bot's reply.".formatted(rule.word())
                + " "
                + rule.description()));
    return flags;
  }
}
