package org.countersign.core.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One program that a script would start. Each text may hold {@link Gaps}. Options are named in one
 * string, with spaces between them.
 *
 * @param name without its folder
 * @param folder in which it starts
 * @param input what it is fed
 */
public record Program(String name, List<String> arguments, String folder, String input) {
  public static Set<String> names(String spaced) {
    return Set.copyOf(List.of(spaced.split(" ", -1)));
  }

  public String path(String argument) {
    return PathText.resolve(folder, argument);
  }

  /** Whether any of these options is given, alone, in a cluster of letters or with a value. */
  public boolean has(String options) {
    Set<String> wanted = names(options);
    return arguments.stream()
        .takeWhile(argument -> !argument.equals("--"))
        .anyMatch(argument -> wanted.stream().anyMatch(option -> gives(argument, option)));
  }

  private static boolean gives(String argument, String option) {
    if (option.length() > 2) {
      return argument.equals(option) || argument.startsWith(option + "=");
    }
    return isCluster(argument) && argument.indexOf(option.charAt(1)) > 0;
  }

  private static boolean isCluster(String argument) {
    return argument.length() > 1
        && argument.charAt(0) == '-'
        && argument.chars().skip(1).allMatch(Character::isLetterOrDigit);
  }

  /** The values that these options are given. */
  public List<String> values(String options) {
    Set<String> wanted = names(options);
    List<String> values = new ArrayList<>();
    for (int at = 0; at < arguments.size(); at++) {
      String argument = arguments.get(at);
      int equals = argument.indexOf('=');
      if (awaitsValue(argument, wanted) && at + 1 < arguments.size()) {
        values.add(arguments.get(at + 1));
      } else if (equals > 2 && wanted.contains(argument.substring(0, equals))) {
        values.add(argument.substring(equals + 1));
      } else if (argument.length() > 2 && wanted.contains(argument.substring(0, 2))) {
        values.add(argument.substring(2));
      }
    }
    return values;
  }

  public List<String> operands() {
    return operands("--");
  }

  /** What is neither an option nor the value of one of {@code valued}. */
  public List<String> operands(String valued) {
    Set<String> options = names(valued);
    List<String> operands = new ArrayList<>();
    for (int at = 0; at < arguments.size(); at++) {
      String argument = arguments.get(at);
      if (argument.equals("--")) {
        operands.addAll(arguments.subList(at + 1, arguments.size()));
        break;
      }
      if (!isOption(argument)) {
        operands.add(argument);
      } else if (awaitsValue(argument, options)) {
        at++;
      }
    }
    return operands;
  }

  /** The arguments from the first operand on. */
  public List<String> fromOperand(String valued) {
    Set<String> options = names(valued);
    int at = 0;
    while (at < arguments.size() && isOption(arguments.get(at))) {
      at += !arguments.get(at).equals("--") && awaitsValue(arguments.get(at), options) ? 2 : 1;
    }
    return arguments.subList(Math.min(at, arguments.size()), arguments.size());
  }

  /** The same with only the options that come before its first operand. */
  public Program head(String valued) {
    return with(name, arguments.subList(0, arguments.size() - fromOperand(valued).size()));
  }

  /** Its first operand as a program of its own, such as the {@code push} of {@code git push}. */
  public Program subcommand(String valued) {
    List<String> rest = fromOperand(valued);
    return rest.isEmpty() ? with("", rest) : with(rest.getFirst(), rest.subList(1, rest.size()));
  }

  public Program with(String otherName, List<String> otherArguments) {
    return new Program(otherName, otherArguments, folder, input);
  }

  /** Its arguments and its input. */
  public Stream<String> texts() {
    return Stream.concat(arguments.stream(), Stream.of(input));
  }

  private static boolean isOption(String argument) {
    return argument.length() > 1 && argument.charAt(0) == '-';
  }

  /** In a cluster, the first letter that takes a value takes the rest of it. */
  private static boolean awaitsValue(String argument, Set<String> valued) {
    if (!isCluster(argument) || valued.contains(argument)) {
      return valued.contains(argument);
    }
    for (int at = 1; at < argument.length(); at++) {
      if (valued.contains("-" + argument.charAt(at))) {
        return at == argument.length() - 1;
      }
    }
    return false;
  }
}
