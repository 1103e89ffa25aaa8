package org.countersign.core.guard;

import java.util.List;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.PathText;
import org.countersign.core.shell.Program;
import org.countersign.core.text.Printable;

/** An entry of a team's {@code denied_commands}: a program, its first operands, and options. */
public record DeniedCommand(String program, List<String> operands, List<String> options) {
  public static DeniedCommand parse(String text) {
    if (text.length() > 200 || !text.strip().matches("[\\w./][\\w./:=@+, -]*+")) {
      throw Refusal.badInput(
          "bad-denied-command",
          "%s is not a program with plain words after it.".formatted(Printable.quoted(text)),
          "Write it like `git push`, without quotes, patterns or pipes. It covers all that begins so.");
    }
    List<String> words = List.of(text.strip().split(" +", -1));
    List<String> rest = words.subList(1, words.size());
    return new DeniedCommand(
        PathText.name(words.getFirst()),
        rest.stream().filter(word -> !word.startsWith("-")).toList(),
        rest.stream().filter(word -> word.startsWith("-")).toList());
  }

  /** The text with single spaces, if it can be parsed. */
  public static String checked(String text) {
    var _ = parse(text);
    return text.strip().replaceAll(" +", " ");
  }

  boolean namesTool(String tool) {
    return operands.isEmpty() && options.isEmpty() && program.equals(tool);
  }

  /** It is unreadable where a gap stands in the place of one of its operands. */
  Optional<GuardRule> ruleFor(Program started) {
    if (!started.name().equals(program) || !options.stream().allMatch(each -> has(started, each))) {
      return Optional.empty();
    }
    int matched = 0;
    boolean mayBeValue = false;
    for (String argument : started.arguments()) {
      if (matched == operands.size()) {
        break;
      }
      if (argument.equals(operands.get(matched))) {
        matched++;
      } else if (!argument.startsWith("-") && !mayBeValue) {
        return Optional.of(GuardRule.UNREADABLE).filter(_ -> Gaps.in(argument));
      }
      mayBeValue = argument.startsWith("-") && !argument.contains("=");
    }
    return matched == operands.size() ? Optional.of(GuardRule.DENIED_COMMAND) : Optional.empty();
  }

  private static boolean has(Program started, String option) {
    return started.has(option)
        || (option.matches("-[a-zA-Z]{2,3}")
            && option.chars().skip(1).allMatch(letter -> started.has("-" + (char) letter)));
  }
}
