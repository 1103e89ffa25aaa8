package org.countersign.core.shell;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.shell.Syntax.Block;
import org.countersign.core.shell.Syntax.Computed;
import org.countersign.core.shell.Syntax.Expansion;
import org.countersign.core.shell.Syntax.Flow;
import org.countersign.core.shell.Syntax.Loop;
import org.countersign.core.shell.Syntax.Output;
import org.countersign.core.shell.Syntax.Part;
import org.countersign.core.shell.Syntax.Pipe;
import org.countersign.core.shell.Syntax.Pipeline;
import org.countersign.core.shell.Syntax.Redirect;
import org.countersign.core.shell.Syntax.Sequence;
import org.countersign.core.shell.Syntax.Simple;
import org.countersign.core.shell.Syntax.Text;
import org.countersign.core.shell.Syntax.Variable;
import org.countersign.core.shell.Syntax.Word;

/** Follows a script on paper. Each step is given what it would be fed, and returns its output. */
final class Walk {
  private static final int DEEPEST = 16;
  private static final Set<String> SHELLS = Program.names("sh bash dash zsh ksh ash fish");
  private static final Pattern INTERPRETER =
      Pattern.compile("python[0-9.]*|perl|ruby|node|php|pwsh|lua");
  private static final Pattern PATTERN = Pattern.compile("[*?]|.\\[|\\[[^\\[]|[{][^}]");

  private final List<Program> programs = new ArrayList<>();
  private final List<Trace.Write> writes = new ArrayList<>();
  private final List<String> reads = new ArrayList<>();
  private final Map<String, String> files = new HashMap<>();
  private boolean runsDownload;
  private boolean complete = true;
  private int depth;

  /** In characters handled. Loops and variables could else multiply the work without bound. */
  private long allowance;

  Walk(int length) {
    allowance = 500_000 + 16L * length;
  }

  Trace trace(String script, String folder) {
    try {
      var _ = script(script, new Scope(folder), "");
    } catch (Unreadable e) {
      complete = false;
    }
    return new Trace(programs, writes, reads, runsDownload, complete);
  }

  private String script(String text, Scope scope, String input) {
    return step(ScriptReader.read(new Cursor(charged(text), 0)), scope, input);
  }

  private String step(Syntax syntax, Scope scope, String input) {
    charge(8);
    StringBuilder output = new StringBuilder();
    switch (syntax) {
      case Sequence(var steps) -> steps.forEach(each -> output.append(step(each, scope, input)));
      case Pipeline(var stages) -> {
        String passed = input;
        for (Syntax stage : stages) {
          passed = step(stage, copy(scope), passed);
        }
        output.append(passed);
      }
      case Block(var body, var subshell, var redirects) -> {
        String printed = step(body, subshell ? copy(scope) : scope, fed(redirects, scope, input));
        output.append(kept(redirects, scope, printed));
      }
      case Loop(var variable, var items, var body) -> {
        List<String> values = fields(items, scope);
        for (String value : values.isEmpty() ? List.of(Gaps.UNKNOWN) : values) {
          scope.set(variable, value);
          output.append(step(body, scope, input));
        }
      }
      case Expansion(var words) -> words.forEach(word -> text(word, scope));
      case Simple(var words, var redirects) -> {
        String printed = start(commandLine(words, scope), scope, fed(redirects, scope, input));
        output.append(kept(redirects, scope, printed));
      }
    }
    return charged(output.toString());
  }

  private String fed(List<Redirect> redirects, Scope scope, String piped) {
    String input = piped;
    for (Redirect redirect : redirects) {
      if (redirect.flow() == Flow.FROM_TEXT) {
        input = text(redirect.target().get(), scope);
      } else if (redirect.flow() == Flow.FROM_FILE) {
        reads.add(PathText.resolve(scope.folder(), text(redirect.target().get(), scope)));
        input = content(reads.getLast());
      }
    }
    return input;
  }

  /** What is left of the output after its redirections. */
  private String kept(List<Redirect> redirects, Scope scope, String printed) {
    String output = printed;
    for (Redirect redirect : redirects) {
      if (redirect.flow() == Flow.TO_FILE || redirect.flow() == Flow.ERRORS_TO_FILE) {
        String path = PathText.resolve(scope.folder(), text(redirect.target().get(), scope));
        write(path, redirect.flow() == Flow.TO_FILE ? printed : "");
        output = redirect.flow() == Flow.TO_FILE ? "" : output;
      }
    }
    return output;
  }

  private void write(String path, String text) {
    writes.add(new Trace.Write(charged(path), charged(text)));
    files.put(path, charged(files.getOrDefault(path, "") + text));
  }

  private String content(String path) {
    return charged(files.getOrDefault(path, Gaps.UNKNOWN));
  }

  private List<String> commandLine(List<Word> words, Scope scope) {
    List<String> line = new ArrayList<>();
    for (Word word : words) {
      if (!word.parts().isEmpty()
          && word.parts().getFirst() instanceof Text(var start, var quoted)
          && !quoted
          && Scope.isAssignment(start)) {
        line.add(text(word, scope));
      } else {
        line.addAll(fields(List.of(word), scope));
      }
    }
    return line;
  }

  private String start(List<String> words, Scope scope, String input) {
    List<String> line = words.stream().dropWhile(scope::assign).toList();
    if (line.isEmpty()) {
      return "";
    }
    if (++depth > DEEPEST) {
      throw new Unreadable("It is nested too deeply.");
    }
    line.forEach(word -> charge(word.length() + 4));
    Program program =
        new Program(
            PathText.name(line.getFirst()),
            line.subList(1, line.size()),
            scope.folder(),
            charged(input));
    programs.add(program);
    String output = follow(line.getFirst(), program, scope);
    depth--;
    return output;
  }

  private String follow(String called, Program program, Scope scope) {
    String name = program.name();
    if (Gaps.in(name) || (PATTERN.matcher(name).find() && !isOwnFile(called, program))) {
      return unread(name);
    }
    if (called.contains("/") && files.containsKey(program.path(called))) {
      String code = content(program.path(called));
      String first = code.lines().findFirst().orElse("");
      return first.startsWith("#!") && !first.contains("sh")
          ? Gaps.UNKNOWN
          : file(called, program, copy(scope));
    }
    if (SHELLS.contains(name)) {
      return shell(program, copy(scope));
    }
    if (INTERPRETER.matcher(name).matches()) {
      interpreter(program);
    }
    List<List<String>> started = Wrappers.started(program);
    if (started.isEmpty()) {
      return builtIn(program, scope);
    }
    Scope inner = copy(scope);
    if (name.equals("env")) {
      program.head("-u -C --chdir").values("-C --chdir").forEach(inner::enter);
    }
    StringBuilder output = new StringBuilder();
    started.forEach(line -> output.append(start(line, inner, program.input())));
    return output.toString();
  }

  /** As in a loop over the repository's scripts. */
  private static boolean isOwnFile(String called, Program program) {
    return called.contains("/") && PathText.isWithin(program.path(called), SandboxPaths.WORKSPACE);
  }

  private String builtIn(Program program, Scope scope) {
    List<String> operands = program.operands();
    switch (program.name()) {
      case "eval" -> {
        return code(String.join(" ", program.arguments()), scope, program.input());
      }
      case "source", "." -> {
        return operands.isEmpty() ? "" : file(operands.getFirst(), program, scope);
      }
      case "trap" -> operands.stream().limit(1).forEach(text -> code(text, copy(scope), ""));
      case "cd", "pushd" ->
          scope.enter(operands.isEmpty() ? scope.get("HOME") : operands.getFirst());
      case "popd" -> scope.enter("-");
      case "export", "local", "declare", "readonly", "typeset" -> operands.forEach(scope::assign);
      case "read" -> {
        String line = program.input().isBlank() ? Gaps.UNKNOWN : program.input().strip();
        operands.forEach(variable -> scope.set(variable, line));
      }
      case "tee" -> operands.forEach(file -> write(program.path(file), program.input()));
      default -> {
        if (Outputs.downloads(program)) {
          Outputs.downloadedFiles(program)
              .forEach(file -> write(program.path(file), Gaps.DOWNLOAD));
        }
      }
    }
    return Outputs.of(program, file -> content(program.path(file)));
  }

  private String shell(Program shell, Scope scope) {
    String valued = "-o -O --rcfile --init-file";
    List<String> rest = shell.fromOperand(valued);
    Program options = shell.head(valued);
    if (options.has("-n --version")) {
      return "";
    }
    if (options.has("-c") && !rest.isEmpty()) {
      for (int at = 1; at < rest.size(); at++) {
        scope.set(String.valueOf(at - 1), rest.get(at));
      }
      if (rest.size() > 2) {
        scope.set("@", String.join(" ", rest.subList(2, rest.size())));
      }
      return code(rest.getFirst(), scope, shell.input());
    }
    return file(rest.isEmpty() || options.has("-s") ? "-" : rest.getFirst(), shell, scope);
  }

  /** A file that the script has not written itself is not read, like any program. */
  private String file(String name, Program runner, Scope scope) {
    if (isInput(name)) {
      return code(runner.input(), scope, "");
    }
    String path = runner.path(name);
    return files.containsKey(path) ? code(content(path), scope, runner.input()) : Gaps.UNKNOWN;
  }

  private void interpreter(Program program) {
    String valued = "-c -e -E -m -r -p --eval";
    Program options = program.head(valued);
    List<String> rest = program.fromOperand(valued);
    String file = rest.isEmpty() ? "-" : rest.getFirst();
    if (options.has(valued) || !options.values("-m").isEmpty()) {
      // Fetched data may be quoted in a program, and yet be no program itself.
      runsDownload |=
          options.values(valued).stream().anyMatch(code -> code.strip().equals(Gaps.DOWNLOAD));
    } else {
      String code = isInput(file) ? program.input() : content(program.path(file));
      runsDownload |= code.strip().equals(Gaps.DOWNLOAD);
    }
  }

  private static boolean isInput(String file) {
    return file.equals("-") || file.equals("/dev/stdin");
  }

  private String code(String text, Scope scope, String input) {
    return text.contains(Gaps.DOWNLOAD) ? unread(text) : script(text, scope, input);
  }

  private String unread(String code) {
    if (code.contains(Gaps.DOWNLOAD)) {
      runsDownload = true;
    } else {
      complete = false;
    }
    return Gaps.UNKNOWN;
  }

  /** The words as a program gets them: what is expanded outside quotes splits at white space. */
  private List<String> fields(List<Word> words, Scope scope) {
    List<String> fields = new ArrayList<>();
    for (Word word : words) {
      StringBuilder field = new StringBuilder();
      boolean stays = false;
      for (Part part : word.parts()) {
        String value = value(part, field.isEmpty(), scope);
        boolean splits =
            part instanceof Variable variable
                ? !variable.quoted() || variable.name().equals("@")
                : part instanceof Output output && !output.quoted();
        stays |= !splits;
        String[] pieces = splits ? value.strip().split("\\s+", -1) : new String[] {value};
        field.append(pieces[0]);
        for (int at = 1; at < pieces.length; at++) {
          fields.add(field.toString());
          field.replace(0, field.length(), pieces[at]);
        }
      }
      if (stays || !field.isEmpty()) {
        fields.add(field.toString());
      }
    }
    return fields;
  }

  private String text(Word word, Scope scope) {
    StringBuilder text = new StringBuilder();
    word.parts().forEach(part -> text.append(value(part, text.isEmpty(), scope)));
    return text.toString();
  }

  private String value(Part part, boolean first, Scope scope) {
    return charged(
        switch (part) {
          case Text(var text, var quoted) -> first && !quoted ? withHome(text, scope) : text;
          case Variable(var name, var fallback, _) -> {
            String otherwise = text(fallback, scope);
            String value = scope.get(name);
            yield value.equals(Gaps.UNKNOWN) && !otherwise.isEmpty() ? otherwise : value;
          }
          case Output(var script, _) -> step(script, copy(scope), "").stripTrailing();
          case Pipe(var script, var readsFromIt) -> {
            String output = step(script, copy(scope), readsFromIt ? "" : Gaps.UNKNOWN);
            String path = "/dev/fd/" + files.size();
            files.put(path, output);
            yield path;
          }
          case Computed(var from) ->
              text(from, scope).contains(Gaps.DOWNLOAD) ? Gaps.DOWNLOAD : Gaps.UNKNOWN;
        });
  }

  private static String withHome(String text, Scope scope) {
    int start = Scope.isAssignment(text) ? text.indexOf('=') + 1 : 0;
    if (!text.startsWith("~", start)) {
      return text;
    }
    String rest = text.substring(start + 1);
    return text.substring(0, start)
        + (rest.isEmpty() || rest.startsWith("/") ? scope.get("HOME") : "/home/")
        + rest;
  }

  private Scope copy(Scope scope) {
    charge(scope.size());
    return scope.copy();
  }

  private String charged(String text) {
    charge(text.length() + 1);
    return text;
  }

  private void charge(int work) {
    allowance -= work;
    if (allowance < 0) {
      throw new Unreadable("It expands too far.");
    }
  }
}
