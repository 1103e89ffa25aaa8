package org.countersign.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class HelpTest {
  @TempDir Path folder;

  @Test
  void eachCommandHasAnExampleAndTheParserTakesEachExample() {
    Set<String> shown = new HashSet<>();
    for (String example : Examples.all()) {
      String[] words =
          Pattern.compile("\"[^\"]*\"|\\S+")
              .matcher(example.replaceFirst(" [<>] .*", ""))
              .results()
              .skip(1)
              .map(MatchResult::group)
              .toArray(String[]::new);
      shown.add(
          root(List.of(words))
              .parseArgs(words)
              .asCommandLineList()
              .getLast()
              .getCommandSpec()
              .qualifiedName());
    }
    assertThat(shown).containsAll(leaves(root(List.of())).toList()).hasSizeGreaterThan(100);
  }

  @Test
  void theHelpEndsWithTheCommandsOwnExamples() {
    assertThat(new Cli(folder).run("task", "diff", "--help").exits(0).out())
        .endsWith("Examples:\n  countersign task diff T-1\n");
    assertThat(new Cli(folder).run("halt", "--help").exits(0).out())
        .contains("countersign halt raise --task", "countersign halt list")
        .doesNotContain("--kind halt");
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    Cli cli = new Cli(folder);
    cli.write("completion", cli.run("completion").exits(0).out());
    assertThat(completed(cli, "task ap")).isEqualTo("approve");
    assertThat(completed(cli, "task approve T-1 --com")).isEqualTo("--commit");
  }

  private String completed(Cli cli, String typed) {
    return cli.program("bash", folder)
        .run(
            "-c",
            ". ./completion; COMP_LINE=$0; COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_countersign; echo ${COMPREPLY[@]}",
            "countersign " + typed);
  }

  private CommandLine root(List<String> arguments) {
    return Main.commandLine(arguments, new Cli(folder).invocation(OutputStream.nullOutputStream()));
  }

  private static Stream<String> leaves(CommandLine command) {
    return command.getSubcommands().isEmpty()
        ? Stream.of(command.getCommandSpec().qualifiedName())
        : command.getSubcommands().values().stream().flatMap(HelpTest::leaves);
  }
}
