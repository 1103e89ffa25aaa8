package org.countersign.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Terminals;
import org.countersign.core.Refusal;
import org.countersign.core.text.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Runs the command that the arguments name, and turns any failure into a refusal.
 *
 * @param program carries the root command's annotation
 * @param commands in the order in which the help lists them
 */
record Dispatch(Object program, List<Class<?>> commands) {
  /** With this process's own surroundings. */
  void runAndExit(String[] arguments) {
    System.exit(
        run(
            List.of(arguments),
            System.getenv(),
            Path.of("").toAbsolutePath(),
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Terminals.ofProcess()));
  }

  int run(
      List<String> arguments,
      Map<String, String> environment,
      Path workingFolder,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Terminals terminals) {
    // Read ahead of the parser, so that a call which it rejects is answered in JSON too.
    boolean json = arguments.stream().takeWhile(a -> !a.equals("--")).anyMatch("--json"::equals);
    Output output = new Output(out, err, json);
    try {
      return execute(arguments, new Invocation(environment, workingFolder, in, output, terminals));
    } catch (ParameterException e) {
      return output.fail(wrongCall(e));
    } catch (Exception | OutOfMemoryError | StackOverflowError e) {
      return output.fail(asRefusal(e));
    }
  }

  private int execute(List<String> arguments, Invocation invocation) {
    CommandLine root = commandLine(arguments, invocation);
    ParseResult parsed = root.parseArgs(arguments.toArray(String[]::new));
    CommandLine last = parsed.asCommandLineList().getLast();
    Output output = invocation.output();
    if (arguments.isEmpty() || anyAsksForHelp(parsed)) {
      String help =
          last.getUsageMessage(Ansi.OFF)
              + "\nExamples:\n"
              + String.join("\n", Examples.of(last)).indent(2);
      output.result(Map.of("help", help), () -> output.text(help));
      return arguments.isEmpty() ? Refusal.Kind.BAD_INPUT.exitStatus() : 0;
    }
    if (root.isVersionHelpRequested()) {
      String version =
          Objects.requireNonNullElse(
              Dispatch.class.getPackage().getImplementationVersion(), "unknown");
      output.result(Map.of("version", version), () -> output.line("countersign " + version));
      return 0;
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static boolean anyAsksForHelp(ParseResult parsed) {
    return parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested);
  }

  CommandLine commandLine(List<String> arguments, Invocation invocation) {
    CommandLine root = new CommandLine(program, new Factory(invocation));
    root.addMixin("common", invocation.options());
    // Reading a command's annotations takes time, so only those that may be meant are read.
    List<Class<?>> named =
        commands.stream()
            .filter(command -> arguments.contains(command.getAnnotation(Command.class).name()))
            .toList();
    (named.isEmpty() ? commands : named).forEach(root::addSubcommand);
    return root.setExpandAtFiles(false).setOverwrittenOptionsAllowed(true).setUsageHelpWidth(100);
  }

  private static Refusal wrongCall(ParameterException e) {
    String reason = String.valueOf(e.getMessage()).replaceFirst("^Error: ", "") + ".";
    String remedy =
        "Run `%s --help`.".formatted(e.getCommandLine().getCommandSpec().qualifiedName());
    return Refusal.badInput("usage", reason, suggestion(e).orElse("") + remedy);
  }

  private static Optional<String> suggestion(ParameterException e) {
    if (!(e instanceof UnmatchedArgumentException unmatched)) {
      return Optional.empty();
    }
    List<String> known = new ArrayList<>(e.getCommandLine().getSubcommands().keySet());
    known.addAll(e.getCommandLine().getCommandSpec().optionsMap().keySet());
    return unmatched.getUnmatched().stream()
        .findFirst()
        .flatMap(typed -> Spelling.closest(typed, known))
        .map("Did you mean `%s`? "::formatted);
  }

  private static Refusal asRefusal(Throwable failure) {
    Throwable cause = failure;
    if (failure instanceof CommandLine.ExecutionException && failure.getCause() != null) {
      cause = failure.getCause();
    }
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    if (cause instanceof IOException || cause instanceof UncheckedIOException) {
      return Refusal.unavailable(
          "io-error",
          "Reading or writing failed (%s).".formatted(cause),
          "Check the permissions and the free space, and try again.");
    }
    return Refusal.unavailable(
        "internal-error",
        "The command failed unexpectedly (%s).".formatted(cause),
        "Try again, and report it if it stays.");
  }

  /** Hands the invocation to each command whose constructor takes it. */
  private record Factory(Invocation invocation) implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      try {
        var constructor = type.getDeclaredConstructor(Invocation.class);
        constructor.setAccessible(true);
        return constructor.newInstance(invocation);
      } catch (NoSuchMethodException e) {
        return CommandLine.defaultFactory().create(type);
      }
    }
  }
}
