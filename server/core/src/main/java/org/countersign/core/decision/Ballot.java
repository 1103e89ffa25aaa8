package org.countersign.core.decision;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bot's summary, with the options that it offers or its pick among them. It travels as the text
 * of that summary, so whatever masks, records or shows a summary covers the options too.
 *
 * @param options none, or at least two
 */
public record Ballot(String text, List<String> options, @Nullable Pick pick) {
  public static final int MOST_OPTIONS = 9;
  public static final int LONGEST_OPTION = 500;
  public static final int LONGEST_RISK = 1000;

  private static final String OPTIONS = "\n\nOptions:\n";
  private static final String CHOICE = "\n\nChoice: ";
  private static final Pattern PICK =
      Pattern.compile("(?d)([1-9])\nRisk: (.*)\nReversible: (yes|no)");

  /**
   * What the decide bot picked.
   *
   * @param option counted from 1
   * @param risk what could still go wrong; empty if it named nothing
   */
  public record Pick(int option, String risk, boolean reversible) {}

  public Ballot {
    options = List.copyOf(options);
  }

  /** Any summary is a ballot, perhaps with neither options nor a pick. */
  public static Ballot read(String summary) {
    String text = summary;
    Pick pick = null;
    int at = text.lastIndexOf(CHOICE);
    Matcher picked = PICK.matcher(at < 0 ? "" : text.substring(at + CHOICE.length()));
    if (picked.matches()) {
      pick =
          new Pick(
              Integer.parseInt(picked.group(1)),
              picked.group(2).strip(),
              picked.group(3).equals("yes"));
      text = text.substring(0, at);
    }
    at = text.lastIndexOf(OPTIONS);
    List<String> options = at < 0 ? List.of() : unnumbered(text.substring(at + OPTIONS.length()));
    return new Ballot(options.isEmpty() ? text : text.substring(0, at), options, pick);
  }

  /** Each option and the risk must be one line. */
  public String write() {
    StringBuilder summary = new StringBuilder(text);
    for (int i = 0; i < options.size(); i++) {
      summary.append(i == 0 ? OPTIONS : "\n").append(i + 1).append(". ").append(options.get(i));
    }
    if (pick != null) {
      summary
          .append(CHOICE)
          .append(pick.option())
          .append("\nRisk: ")
          .append(pick.risk())
          .append("\nReversible: ")
          .append(pick.reversible() ? "yes" : "no");
    }
    return summary.toString();
  }

  /**
   * Its pick, by its number among these options. A bot that lists options of its own may have
   * changed their order, so then the words count.
   */
  public Optional<Pick> pickAmong(List<String> offered) {
    List<String> listed = options.isEmpty() ? offered : options;
    if (pick == null || pick.option() > listed.size()) {
      return Optional.empty();
    }
    int number =
        listed.equals(offered) ? pick.option() : offered.indexOf(listed.get(pick.option() - 1)) + 1;
    return number == 0
        ? Optional.empty()
        : Optional.of(new Pick(number, pick.risk(), pick.reversible()));
  }

  private static List<String> unnumbered(String list) {
    List<String> options = new ArrayList<>();
    for (String line : list.split("\n", -1)) {
      String number = (options.size() + 1) + ". ";
      if (!line.startsWith(number) || options.size() == MOST_OPTIONS) {
        return List.of();
      }
      options.add(line.substring(number.length()));
    }
    return options.size() < 2 ? List.of() : options;
  }
}
