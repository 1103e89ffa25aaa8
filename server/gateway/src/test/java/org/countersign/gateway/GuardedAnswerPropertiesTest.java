package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.countersign.core.guard.ToolCall;

/** Whatever the API, the line breaks, and the places where the network cuts an answer in pieces. */
@PropertyDefaults(tries = 200)
class GuardedAnswerPropertiesTest {
  /** Only the name and arguments of a call that is to be denied hold this letter. */
  private static final String MARK = "Ж";

  private static final Ruling.Denied DENIED = new Ruling.Denied("no-marks", "It is marked.");

  record Case(Sample api, boolean streamed, List<ToolCall> calls, String lineBreak, long seed) {
    byte[] bytes() {
      return (streamed ? api.stream(calls).replace("\n", lineBreak) : api.plain(calls))
          .getBytes(UTF_8);
    }
  }

  @Provide
  Arbitrary<Case> cases() {
    Arbitrary<String> text =
        Arbitraries.of("rm ", "\"", "\\", "\n\ndata: ", "é", "😀", "{", "\r")
            .list()
            .ofMaxSize(8)
            .map(parts -> String.join("", parts));
    Arbitrary<ToolCall> call =
        Combinators.combine(text, Arbitraries.of(true, false))
            .as((words, marked) ->
                marked
                    ? new ToolCall(
                        MARK, Json.write(Map.of(MARK, words.replaceAll("(?s).", "$0" + MARK))))
                    : new ToolCall("Bash", Json.write(Map.of("command", words))));
    return Combinators.combine(
            Arbitraries.of(Sample.class),
            Arbitraries.of(true, true, false),
            call.list().ofMinSize(1).ofMaxSize(4),
            Arbitraries.of("\n", "\r\n", "\r"),
            Arbitraries.longs())
        .as(Case::new);
  }

  @Property(seed = "1")
  void anAllowedAnswerArrivesEqualAndEachCallIsJudgedOnceAndWhole(@ForAll("cases") Case given)
      throws Unreadable {
    List<ToolCall> judged = new ArrayList<>();
    assertThat(pass(given, given.bytes(), recording(judged))).isEqualTo(given.bytes());
    assertThat(judged).isEqualTo(given.calls());
  }

  @Property(seed = "2")
  void noPieceOfADeniedCallArrivesAndTheOthersKeepTheirPlaces(@ForAll("cases") Case given)
      throws Unreadable {
    byte[] arrived =
        pass(given, given.bytes(), call -> call.name().equals(MARK) ? DENIED : Ruling.ALLOWED);
    assertThat(new String(arrived, UTF_8)).doesNotContain(MARK);

    List<ToolCall> seen = new ArrayList<>();
    pass(given, arrived, recording(seen));
    ToolCall notice = new ToolCall("denied_by_rule_no-marks", Denials.arguments(DENIED).toString());
    assertThat(seen)
        .isEqualTo(
            given.calls().stream().map(call -> call.name().equals(MARK) ? notice : call).toList());
  }

  @Property(seed = "3")
  void anAnswerThatBreaksOffAnywhereYieldsNoPieceOfACallThatWasNotAllowed(
      @ForAll("cases") Case given) {
    byte[] whole = given.bytes();
    byte[] part = Arrays.copyOf(whole, new Random(given.seed()).nextInt(whole.length));
    ByteArrayOutputStream arrived = new ByteArrayOutputStream();
    List<ToolCall> judged = new ArrayList<>();
    try {
      pass(
          given,
          part,
          call -> judged.add(call) && call.name().equals(MARK) ? DENIED : Ruling.ALLOWED,
          arrived);
    } catch (Unreadable _) {
      // What has arrived before that counts.
    }
    assertThat(arrived.toString(UTF_8)).doesNotContain(MARK);
    assertThat(judged).isSubsetOf(given.calls());
    assertThat(arrived.toString(UTF_8).contains("Bash"))
        .isEqualTo(judged.stream().anyMatch(call -> call.name().equals("Bash")));
  }

  @Property(seed = "4")
  void whileACallIsHeldOnlyTheTextHasArrived(@ForAll("cases") Case given) throws Unreadable {
    String arrived =
        new String(
            pass(given, given.bytes(), _ -> new Ruling.Held(new CompletableFuture<>())), UTF_8);
    assertThat(arrived.strip())
        .isEqualTo(
            given.streamed()
                ? given.api().beginning().replace("\n", given.lineBreak()).strip()
                : "");
  }

  private static Guard recording(List<ToolCall> calls) {
    return call -> {
      calls.add(call);
      return Ruling.ALLOWED;
    };
  }

  private static byte[] pass(Case given, byte[] bytes, Guard guard) throws Unreadable {
    ByteArrayOutputStream arrived = new ByteArrayOutputStream();
    pass(given, bytes, guard, arrived);
    return arrived.toByteArray();
  }

  private static void pass(Case given, byte[] bytes, Guard guard, ByteArrayOutputStream arrived)
      throws Unreadable {
    Random random = new Random(given.seed());
    int longest = 1 << random.nextInt(12);
    try (GuardedAnswer answer =
        new HeldAnswers(guard, new RecordedEvents())
            .guard(given.api().endpoint, given.streamed())) {
      for (int from = 0, to; from < bytes.length; from = to) {
        to = Math.min(bytes.length, from + 1 + random.nextInt(longest));
        arrived.writeBytes(answer.accept(Arrays.copyOfRange(bytes, from, to)));
      }
      arrived.writeBytes(answer.finish());
    }
  }
}
