package org.countersign.core.shell;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The programs that start another one. */
final class Wrappers {
  /** By name, with the options that take a value. */
  private static final Map<String, String> PLAIN =
      Map.ofEntries(
          entry("env", "-u -C --unset --chdir"),
          entry("sudo", "-u -g -h -p -C -D -r -t -U --user --group"),
          entry("doas", "-u -C"),
          entry("exec", "-a"),
          entry("builtin", "--"),
          entry("nohup", "--"),
          entry("setsid", "--"),
          entry("busybox", "--"),
          entry("unbuffer", "--"),
          entry("time", "-f -o"),
          entry("nice", "-n"),
          entry("ionice", "-c -n"),
          entry("stdbuf", "-i -o -e"),
          entry("strace", "-e -o -p -s"),
          entry("xvfb-run", "-n -s -e -f"));

  private static final Set<String> RUNNERS = Program.names("uv poetry pipenv pdm bundle pnpm yarn");
  private static final Set<String> FIND_ACTIONS = Program.names("-exec -execdir -ok -okdir");

  private Wrappers() {}

  /** The command lines that it starts. */
  static List<List<String>> started(Program program) {
    String name = program.name();
    return switch (name) {
      case "command" ->
          program.head("--").has("-v -V") ? List.of() : List.of(program.fromOperand("--"));
      case "timeout" -> List.of(program.subcommand("-s -k --signal --kill-after").arguments());
      case "taskset", "chrt", "chroot" -> List.of(program.subcommand("--").arguments());
      case "flock" -> List.of(flock(program.subcommand("-w -E --timeout").arguments()));
      case "watch" -> List.of(script(program.fromOperand("-n --interval")));
      case "su", "runuser", "script" ->
          program.values("-c --command").stream().map(text -> script(List.of(text))).toList();
      case "xargs", "parallel" -> List.of(xargs(program));
      case "find" -> find(program);
      case "env" ->
          program.head("-u -C -S").has("-S")
              ? List.of(script(program.fromOperand("-u -C")))
              : List.of(program.fromOperand(PLAIN.getOrDefault(name, "--")));
      default -> {
        if (PLAIN.containsKey(name)) {
          yield List.of(program.fromOperand(PLAIN.get(name)));
        }
        Program run = program.subcommand("--");
        yield RUNNERS.contains(name) && Set.of("run", "exec").contains(run.name())
            ? List.of(run.fromOperand("--with --python -p --group --extra --project --directory"))
            : List.of();
      }
    };
  }

  /** Stands for all that {@code find} finds. */
  static List<String> found(Program find) {
    List<String> roots =
        find.arguments().stream()
            .dropWhile(Set.of("-H", "-L", "-P")::contains)
            .takeWhile(argument -> !argument.matches("(?s)[-(!].*"))
            .map(root -> root + "/*")
            .toList();
    return roots.isEmpty() ? List.of("./*") : roots;
  }

  private static List<String> script(List<String> words) {
    return List.of("sh", "-c", String.join(" ", words));
  }

  private static List<String> flock(List<String> rest) {
    return !rest.isEmpty() && rest.getFirst().equals("-c")
        ? script(rest.subList(1, rest.size()))
        : rest;
  }

  private static List<String> xargs(Program xargs) {
    String valued = "-I -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter";
    List<String> command = xargs.fromOperand(valued);
    String input = xargs.input().isBlank() ? Gaps.UNKNOWN : xargs.input().strip();
    List<String> items = List.of(input.split("\\s+", -1));
    List<String> marks = xargs.head(valued).values("-I --replace");
    if (command.isEmpty()) {
      return command;
    }
    return marks.isEmpty()
        ? Stream.concat(command.stream(), items.stream()).toList()
        : filled(command, marks.getFirst(), items);
  }

  private static List<List<String>> find(Program find) {
    List<List<String>> commands = new ArrayList<>();
    List<String> arguments = find.arguments();
    List<String> found = found(find);
    for (int at = 0; at < arguments.size(); at++) {
      if (FIND_ACTIONS.contains(arguments.get(at))) {
        int start = at + 1;
        while (at < arguments.size() && !Set.of(";", "+").contains(arguments.get(at))) {
          at++;
        }
        commands.add(arguments.subList(start, at));
      }
    }
    requireSmall((long) commands.size() * arguments.size());
    return commands.stream().map(command -> filled(command, "{}", found)).toList();
  }

  private static List<String> filled(List<String> command, String mark, List<String> items) {
    List<String> words = new ArrayList<>();
    long length = items.stream().mapToLong(item -> item.length() + 1).sum();
    long size = 0;
    for (String word : command) {
      size += word.contains(mark) ? length * word.length() : 0;
      requireSmall(size);
      if (word.equals(mark)) {
        words.addAll(items);
      } else {
        words.add(word.contains(mark) ? word.replace(mark, String.join(" ", items)) : word);
      }
    }
    return words;
  }

  private static void requireSmall(long size) {
    if (size > 1 << 20) {
      throw new Unreadable("It expands too far.");
    }
  }
}
