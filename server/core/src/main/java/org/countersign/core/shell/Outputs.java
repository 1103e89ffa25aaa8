package org.countersign.core.shell;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.countersign.core.sandbox.SandboxPaths;

/** What a program prints, where its arguments tell. */
final class Outputs {
  private static final Set<String> DOWNLOADERS =
      Program.names("curl wget fetch http https xh aria2c nc ncat netcat socat");

  private Outputs() {}

  static boolean downloads(Program program) {
    return DOWNLOADERS.contains(program.name());
  }

  /** The files in which a downloader leaves what it has fetched. */
  static List<String> downloadedFiles(Program program) {
    boolean curl = program.name().equals("curl");
    List<String> named = program.values(curl ? "-o --output" : "-O --output-document");
    if (!named.isEmpty() || (curl && !program.has("-O --remote-name"))) {
      return named;
    }
    return program.arguments().stream()
        .filter(argument -> argument.contains("://"))
        .map(url -> PathText.name(url.split("\\?", 2)[0]))
        .toList();
  }

  /** {@code files} gives the content of a file by its name. */
  static String of(Program program, UnaryOperator<String> files) {
    if (downloads(program)) {
      return Gaps.DOWNLOAD;
    }
    List<String> operands = program.operands();
    return switch (program.name()) {
      case "echo" -> unescaped(String.join(" ", program.fromOperand("--"))) + "\n";
      case "printf" -> printf(program.fromOperand("--"));
      case "cat" ->
          operands.isEmpty()
              ? program.input()
              : operands.stream()
                  .map(file -> file.equals("-") ? program.input() : files.apply(file))
                  .collect(Collectors.joining());
      case "tee" -> program.input();
      case "sort", "uniq", "head", "tail", "grep" ->
          program.input().isEmpty() ? derived(program, files) : program.input();
      case "true", ":", "cd", "set", "export" -> "";
      case "pwd" -> program.folder();
      case "mktemp" -> "/tmp/mktemp";
      case "find" -> String.join("\n", Wrappers.found(program));
      case "ls" -> operands.isEmpty() ? "*" : String.join("\n", operands);
      case "realpath", "readlink" -> first(operands, program::path);
      case "dirname" -> first(operands, path -> path + "/..");
      case "which", "command" -> first(operands, name -> "/usr/bin/" + name);
      case "git" ->
          program.has("--show-toplevel")
              ? SandboxPaths.WORKSPACE
              : operands.contains("ls-files") || program.has("--name-only") ? "*" : Gaps.UNKNOWN;
      default -> derived(program, files);
    };
  }

  private static String derived(Program program, UnaryOperator<String> files) {
    return program.texts().anyMatch(text -> (text + files.apply(text)).contains(Gaps.DOWNLOAD))
        ? Gaps.DOWNLOAD
        : Gaps.UNKNOWN;
  }

  private static String first(List<String> operands, UnaryOperator<String> result) {
    return operands.isEmpty() ? Gaps.UNKNOWN : result.apply(operands.getFirst());
  }

  private static String printf(List<String> arguments) {
    if (arguments.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    String[] pieces = unescaped(arguments.getFirst()).split("%[sbd]", -1);
    for (int at = 0; at < Math.max(pieces.length, arguments.size()); at++) {
      text.append(at > 0 && at < arguments.size() ? arguments.get(at) : "");
      text.append(at < pieces.length ? pieces[at] : "\n");
    }
    return text.toString();
  }

  private static String unescaped(String text) {
    Cursor in = new Cursor(text, 0);
    StringBuilder plain = new StringBuilder();
    while (in.peek() != Cursor.END) {
      char c = in.next();
      plain.append(c == '\\' && "ntx01".indexOf(in.peek()) >= 0 ? WordReader.escaped(in) : c);
    }
    return plain.toString();
  }
}
