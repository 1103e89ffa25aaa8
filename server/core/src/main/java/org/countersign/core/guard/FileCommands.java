package org.countersign.core.guard;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.shell.PathText;
import org.countersign.core.shell.Program;

/** The paths that a program deletes, writes and reads. */
final class FileCommands {
  /** They name a file at most, or take prose. */
  private static final Set<String> NOT_READING =
      Program.names("ls stat test [ echo printf mkdir chmod chown touch rm cd find git which tee");

  private static final Set<String> PATTERN_FIRST = Program.names("grep egrep fgrep rg ag sed awk");

  private FileCommands() {}

  /** Those that go with all that is in them. */
  static Stream<String> deleted(Program program) {
    List<String> operands = program.operands();
    Stream<String> named =
        switch (program.name()) {
          case "rm" -> program.has("-r -R --recursive") ? operands.stream() : Stream.empty();
          case "rimraf" -> operands.stream();
          case "find" ->
              program.has("-delete") || program.values("-exec -execdir").contains("rm")
                  ? roots(program)
                  : Stream.empty();
          case "rsync" -> program.has("--delete") ? last(operands) : Stream.empty();
          default -> Stream.empty();
        };
    return named.flatMap(FileCommands::alternatives).map(program::path);
  }

  /** Besides its redirections. */
  static Stream<String> written(Program program) {
    List<String> operands = program.operands();
    Stream<String> named =
        switch (program.name()) {
          case "cp", "mv", "ln", "install", "rsync" ->
              last(operands)
                  .flatMap(target ->
                      Stream.of(target, target + "/" + PathText.name(operands.getFirst())));
          case "sed", "perl" -> editsInPlace(program) ? operands.stream() : Stream.empty();
          case "dd" ->
              operands.stream().filter(each -> each.startsWith("of=")).map(of -> of.substring(3));
          default -> Stream.empty();
        };
    return named.map(program::path);
  }

  /** Any argument may be a file, also after an {@code =} or an {@code @}. */
  static Stream<String> read(Program program) {
    if (NOT_READING.contains(program.name())) {
      return Stream.empty();
    }
    Stream<String> named =
        PATTERN_FIRST.contains(program.name())
            ? program.operands("-A -B -C -m -g -t").stream().skip(1)
            : program.arguments().stream();
    return named
        .map(each -> each.substring(Math.max(each.lastIndexOf('='), each.lastIndexOf('@')) + 1))
        .map(program::path);
  }

  /** Whether a secret among its arguments is one that it looks for. */
  static boolean searches(Program program) {
    return Set.of("grep", "egrep", "fgrep", "rg", "ag").contains(program.name())
        || (program.name().equals("git")
            && Set.of("grep", "log").contains(GitCommands.of(program).name()));
  }

  private static boolean editsInPlace(Program program) {
    return program.has("-i --in-place") || !program.values("-i").isEmpty();
  }

  private static Stream<String> roots(Program find) {
    List<String> roots =
        find.fromOperand("--").stream().takeWhile(each -> !each.startsWith("-")).toList();
    boolean named =
        !roots.isEmpty()
            && !find.head("--").arguments().stream().anyMatch(each -> each.length() > 2);
    return named ? roots.stream() : Stream.of(".");
  }

  private static Stream<String> last(List<String> operands) {
    return operands.size() < 2 ? Stream.empty() : Stream.of(operands.getLast());
  }

  /** Spells out the first of its braces, such as {@code {a,b}/c}. */
  private static Stream<String> alternatives(String word) {
    int open = word.indexOf('{');
    int close = word.indexOf('}', open + 1);
    return open < 0 || close < 0 || word.length() > 1024
        ? Stream.of(word)
        : Stream.of(word.substring(open + 1, close).split(",", -1))
            .map(each -> word.substring(0, open) + each + word.substring(close + 1));
  }
}
