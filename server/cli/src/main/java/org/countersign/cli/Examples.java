package org.countersign.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * The examples at the end of each command's help. {@code examples.txt} has one call on each line.
 */
final class Examples {
  private Examples() {}

  static List<String> all() {
    try (InputStream in =
        Objects.requireNonNull(Examples.class.getResourceAsStream("examples.txt"))) {
      return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.isBlank()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A group of commands has the first example of each of them. */
  static List<String> of(CommandLine command) {
    if (command.getParent() == null && !(command.getCommand() instanceof Verifier)) {
      return List.of(
          "countersign demo", "countersign task submit brief.md --wait", "countersign task --help");
    }
    String name = command.getCommandSpec().qualifiedName() + " ";
    Stream<String> own =
        all().stream()
            .filter(line -> (line + " ").contains(name))
            .filter(line ->
                command.getSubcommands().keySet().stream()
                    .noneMatch(below -> line.contains(name + below)));
    return Stream.concat(
            own,
            command.getSubcommands().values().stream()
                .flatMap(below -> of(below).stream().limit(1)))
        .distinct()
        .toList();
  }
}
