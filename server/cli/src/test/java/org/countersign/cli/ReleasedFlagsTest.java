package org.countersign.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Each call that a release took is still taken. A usage is the least and the most arguments, and
 * then the options, with {@code =} after one that needs a value and {@code !} after a required one.
 */
class ReleasedFlagsTest {
  private static final int ANY_NUMBER = 99;

  @Test
  void everyReleasedCommandKeepsItsFlagsAndDemandsNoMore(@TempDir Path folder) throws Exception {
    Map<String, String> now = new TreeMap<>();
    collect(
        Main.commandLine(List.of(), new Cli(folder).invocation(OutputStream.nullOutputStream())),
        now);
    // For scripts/fixtures.
    Files.write(
        Path.of("target/flags.txt"),
        now.entrySet().stream().map(line -> line.getKey() + ": " + line.getValue()).toList());

    List<String> released = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(getClass().getResource("released").toURI()))) {
      for (Path file : files.toList()) {
        released.addAll(Files.readAllLines(file));
      }
    }
    assertThat(released)
        .hasSizeGreaterThan(200)
        .filteredOn(line -> !keeps(line.split(": ", 2)[1], now.get(line.split(": ", 2)[0])))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0 2 --team= --commit= --wait --new, true",
    "1 1 --commit=! --wait, false",
    "1 1 --team --commit=! --wait, false",
    "1 1 --team= --commit=! --wait=, false",
    "1 1 --team=! --commit=! --wait, false",
    "1 1 --team= --commit=! --wait --new=!, false",
    "2 2 --team= --commit=! --wait, false",
    "0 0 --team= --commit=! --wait, false",
    ", false"
  })
  void onlyWhatAsksLessOrOffersMoreIsKept(String now, boolean kept) {
    assertThat(keeps("1 1 --team= --commit=! --wait", now)).isEqualTo(kept);
  }

  private static boolean keeps(String released, String usage) {
    if (usage == null) {
      return false;
    }
    List<String> then = List.of(released.split(" "));
    List<String> now = List.of(usage.split(" "));
    return Integer.parseInt(now.get(0)) <= Integer.parseInt(then.get(0))
        && Integer.parseInt(now.get(1)) >= Integer.parseInt(then.get(1))
        && then.stream()
            .skip(2)
            .allMatch(option -> now.contains(option) || now.contains(option.replace("!", "")))
        && now.stream().filter(option -> option.endsWith("!")).allMatch(then::contains);
  }

  private static void collect(CommandLine command, Map<String, String> usages) {
    CommandSpec spec = command.getCommandSpec();
    int least = 0;
    int most = 0;
    for (var parameter : spec.positionalParameters()) {
      least += parameter.arity().min();
      most += parameter.isMultiValue() ? ANY_NUMBER : 1;
    }
    StringBuilder usage = new StringBuilder(least + " " + most);
    for (var option : spec.options()) {
      String marks =
          (option.arity().min() > 0 ? "=" : "")
              + (option.required() && option.group() == null ? "!" : "");
      if (!option.inherited()) {
        Stream.of(option.names()).forEach(name -> usage.append(' ').append(name).append(marks));
      }
    }
    // A command that only groups others cannot be called, so nothing is promised of it.
    if (spec.parent() == null || command.getCommand() instanceof Callable) {
      usages.put(spec.qualifiedName(), usage.toString());
    }
    command.getSubcommands().values().forEach(below -> collect(below, usages));
  }
}
