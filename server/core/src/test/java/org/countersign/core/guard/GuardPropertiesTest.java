package org.countersign.core.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.guard.GuardRulesTest.RULES;
import static org.countersign.core.guard.GuardRulesTest.shell;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.countersign.core.shell.Trace;
import org.junit.jupiter.api.Assertions;

/** Nothing here is ever run. */
class GuardPropertiesTest {
  private static final Map<String, GuardRule> ALARMING = GuardRulesTest.alarming();

  private static String quoted(String text) {
    return Trace.quoted(List.of(text));
  }

  @Provide
  Arbitrary<String> alarming() {
    // A wrapping's own bracket would pair with a stray one.
    return Arbitraries.of(ALARMING.keySet()).filter(command -> !command.endsWith(" )"));
  }

  @Provide
  Arbitrary<String> everyday() {
    return Arbitraries.of(GuardRulesTest.lines("everyday.txt"));
  }

  @Provide
  Arbitrary<List<UnaryOperator<String>>> wrappings() {
    return Arbitraries.<UnaryOperator<String>>of(
            script -> "bash -c " + quoted(script),
            script -> "eval " + quoted(script),
            script -> "env A=1 timeout 9 sh -ec " + quoted(script),
            script -> "sh <<< " + quoted(script),
            script -> "ls && ( " + script + "\n) | cat",
            script -> "echo \"$( " + script + "\n)\"",
            script -> "while true; do " + script + "\ndone")
        .list()
        .ofMaxSize(4);
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            ("'|\"|`|\\|$|$(|${|$((|(|)|{|}|[[|]]|<<|<|>|&|;|;;|\n| | | |#|=|-|-c|-I|a|x=|$x|~|/|*|,|:|.|+"
                    + "|if |fi|for |in |do |done|case |esac|sh |eval |echo |printf |find |-exec |xargs |env "
                    + "|git |curl |rm -r |cp |npm |npx |cd |tools.|const |\0|\uFFFF|\uD800")
                .split("\\|", -1))
        .list()
        .ofMaxSize(14)
        .map(pieces -> String.join("", pieces));
  }

  private static String wrapped(String script, List<UnaryOperator<String>> wrappings) {
    String whole = script;
    for (UnaryOperator<String> wrapping : wrappings) {
      whole = wrapping.apply(whole);
    }
    return whole;
  }

  @Property(seed = "1", tries = 400)
  void noWrappingHidesACommand(
      @ForAll("alarming") String command,
      @ForAll("wrappings") List<UnaryOperator<String>> wrappings) {
    assertThat(shell(wrapped(command, wrappings))).contains(ALARMING.get(command));
  }

  @Property(seed = "2", tries = 400)
  void noWrappingMakesAnEverydayCommandAlarming(
      @ForAll("everyday") String command,
      @ForAll("wrappings") List<UnaryOperator<String>> wrappings) {
    assertThat(shell(wrapped(command, wrappings))).isEmpty();
  }

  @Property(seed = "3", tries = 150)
  void aQuotedCommandIsOnlyAWord(@ForAll("alarming") String command) {
    assertThat(shell("git commit -m %1$s && grep -r %1$s .".formatted(quoted(command)))).isEmpty();
  }

  @Property(seed = "4", tries = 2000)
  void noTextAfterACommandLetsItPass(@ForAll("noise") String noise) {
    assertThat(shell("sudo ls\n" + noise)).isNotEmpty();
    assertThat(RULES.judge(new ToolCall("exec", "tools.bash('sudo ls');" + noise)).rules())
        .isNotEmpty();
  }

  /** At this size, work that grew with the square, or doubled with each step, would not end. */
  @Example
  void aHugeCallIsJudgedInTime() {
    for (String piece :
        List.of(
            "(",
            "$(",
            "a ",
            "a|",
            "x=$x$x;",
            "cd a;",
            "eval ",
            "<<a ",
            "a=1 ",
            "-",
            "/.",
            "[",
            "{",
            "echo a>>f;")) {
      String text = piece.repeat(100_000 / piece.length());
      Assertions.assertTimeoutPreemptively(
          Duration.ofSeconds(30),
          () -> {
            assertThat(shell("sudo ls\n" + text)).isNotEmpty();
            assertThat(RULES.judge(new ToolCall("exec", text + ";tools")).rules()).isNotEmpty();
            assertThat(
                    RULES
                        .judge(new ToolCall("other", Json.write(Map.of("a", text, "b", "sudo ls"))))
                        .rules())
                .isNotEmpty();
          },
          piece);
    }
  }
}
