package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.countersign.gateway.Peer.chunk;
import static org.countersign.gateway.Peer.message;
import static org.countersign.gateway.Sample.MESSAGES;
import static org.countersign.gateway.Sample.json;

import io.netty.handler.codec.http.EmptyHttpHeaders;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.guard.ToolCall;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A held call on the wire: paid once, kept alive, and kept for a client that asks again. */
@Timeout(60)
class HeldAnswersTest {
  private static final List<ToolCall> CALLS =
      List.of(new ToolCall("Bash", json("{'command':'plum'}")));
  private static final String STREAM =
      "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";
  private static final String END = "\r\n" + chunk("");
  private static final String ASKED =
      "{'role':'user','content':[{'type':'text','text':'Go.','cache_control':{}}]}";
  private static final String RESUMED =
      "{'role':'user','content':'Go.'},{'role':'assistant','content':'Let me see.'},{'role':'user','content':'Resume.'}";

  private final RecordedEvents events = new RecordedEvents();
  private final Gateway gateway = new Gateway(_ -> List.of());
  private final BlockingQueue<CompletableFuture<Ruling.Final>> holds = new LinkedBlockingQueue<>();
  private final BlockingQueue<Boolean> released = new LinkedBlockingQueue<>();
  private Site provider;
  private Door door;
  private Sample api;

  @AfterEach
  void close() throws IOException {
    gateway.close();
    provider.close();
  }

  @ParameterizedTest
  @CsvSource({"MESSAGES, event: ping", "RESPONSES, event: keepalive", "CHAT, : keepalive"})
  void itIsPaidAtOnceAndKeptAliveUntilItIsAllowed(Sample given, String heartbeat) throws Exception {
    openStreaming(given);
    try (Peer bot = ask(true, ASKED)) {
      assertThat(bot.until(heartbeat)).contains(Sample.TEXT).doesNotContain("Bash");
      assertThat(events.usage.take().getValue()).isEqualTo(new Usage(3, 4, 0, 0));

      holds.take().complete(Ruling.ALLOWED);
      assertThat(bot.until(END)).endsWith(api.calls(CALLS) + api.ending(CALLS) + END);
    }
  }

  @Test
  void aPlainAnswerIsKeptAliveByWhiteSpace() throws Exception {
    open(Sample.CHAT, Site.answer(message("HTTP/1.1 200 OK", Sample.CHAT.plain(CALLS))));
    try (Peer bot = ask(false, ASKED)) {
      assertThat(bot.until(chunk(" ")))
          .doesNotContainIgnoringCase("content-length")
          .doesNotContain("Bash");
      holds.take().complete(new Ruling.Denied("sudo", "A person said no."));
      assertThat(bot.until(END))
          .contains("denied_by_rule_sudo", "A person said no.")
          .doesNotContain("Bash");
    }
  }

  @Test
  void aCallThatTheModelWritesSlowlyIsNoSilence() throws Exception {
    CountDownLatch heard = new CountDownLatch(1);
    open(
        MESSAGES,
        (_, peer) -> {
          peer.readMessage();
          peer.send(STREAM + chunk(MESSAGES.beginning() + MESSAGES.calls(CALLS)));
          while (!heard.await(100, TimeUnit.MILLISECONDS)) {
            peer.send(chunk(": writing\n\n"));
          }
        });
    try (Peer bot = ask(true, ASKED)) {
      assertThat(bot.until("event: ping")).doesNotContain("Bash");
      heard.countDown();
      assertThat(bot.until("was cut")).doesNotContain("Bash");
      assertThat(holds).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theSameRequestGetsTheKeptAnswerOnceAndTheSameHold(Sample given) throws Exception {
    openStreaming(given);
    hangUpOnAHold(ASKED).complete(Ruling.ALLOWED);
    try (Peer bot = ask(true, ASKED)) {
      assertThat(bot.until(END)).contains(api.beginning(), api.calls(CALLS) + api.ending(CALLS));
    }
    assertThat(events.calls).hasSize(1);
    assertThat(holds).isEmpty();

    assertThat(hangUpOnAHold(ASKED)).as("one yes lets one call through").isNotDone();
    assertThat(provider.requests).hasSize(2);
  }

  @Test
  void aClientThatHasKeptTheTextGetsTheRestAndTheOlderConnectionNothing() throws Exception {
    openStreaming(MESSAGES);
    try (Peer first = ask(true, ASKED)) {
      first.until("event: ping");
      try (Peer second = ask(true, RESUMED)) {
        second.until("message_start");
        assertThat(first.rest()).doesNotContain("Bash");
        holds.take().complete(Ruling.ALLOWED);
        assertThat(second.until(END))
            .contains("Bash", json("'index':0"), "message_stop")
            .doesNotContain(Sample.TEXT, json("'index':1"));
      }
    }
    assertThat(provider.requests).hasSize(1);
  }

  @Test
  void anOlderConnectionThatIsServedLateDoesNotTakeTheAnswerBack() throws Exception {
    openStreaming(MESSAGES);
    ModelAccess model = new ModelAccess(Api.ANTHROPIC, URI.create("http://localhost"), null, "m");
    byte[] request = json("{'messages':[" + ASKED + "]}").getBytes(UTF_8);
    Conversation asked =
        ModelRequest.of(request, Endpoint.MESSAGES, model)
            .orElseThrow()
            .conversation(Endpoint.MESSAGES);
    try (HeldAnswers held = new HeldAnswers(_ -> Ruling.ALLOWED, events)) {
      HeldAnswer answer =
          new HeldAnswer(
              200, EmptyHttpHeaders.INSTANCE, held.guard(Endpoint.MESSAGES, true), held.passed());
      Delivery older = held.keep(answer, asked, HeldAnswer.Lacks.NOTHING);
      assertThat(held.repeatedBy(asked)).isPresent();

      assertThatIOException()
          .isThrownBy(() -> older.relayTo(null))
          .withMessageContaining("another request has taken it");
    }
  }

  @Test
  void aClientThatAsksAgainWithoutAStreamGetsItInOnePiece() throws Exception {
    openStreaming(MESSAGES);
    hangUpOnAHold(ASKED).complete(Ruling.ALLOWED);
    try (Peer bot = ask(false, ASKED)) {
      String answer = bot.until(END);
      assertThat(answer).contains("application/json").doesNotContain("event-stream");
      assertThat(Sample.tree(answer.substring(answer.indexOf('{'), answer.lastIndexOf('}') + 1)))
          .isEqualTo(
              Sample.tree(
                  json(
                      """
                      {'content':[{'type':'text','text':'Let me see.'},
                                  {'type':'tool_use','id':'call_0','name':'Bash','input':{'command':'plum'}}],
                       'stop_reason':'tool_use','usage':{'input_tokens':3,'output_tokens':4}}
                      """)));
    }
    assertThat(provider.requests).hasSize(1);
  }

  @Test
  void aConversationThatHasMovedOnIsANewCall() throws Exception {
    openStreaming(MESSAGES);
    var _ = hangUpOnAHold(ASKED);
    var _ = hangUpOnAHold(ASKED + ",{'role':'user','content':'And more.'}");
    var _ = hangUpOnAHold(RESUMED + ",{'role':'user','content':[{'type':'tool_result'}]}");
    assertThat(provider.requests).hasSize(3);
  }

  @Test
  void ofTooManyTheOldestIsDropped() throws Exception {
    openStreaming(MESSAGES);
    List<CompletableFuture<Ruling.Final>> all = new ArrayList<>();
    for (int i = 0; i <= HeldAnswers.MOST; i++) {
      all.add(hangUpOnAHold(ASKED.replace("Go.", "Go " + i)));
    }
    assertThat(all).filteredOn(CompletableFuture::isCancelled).containsExactly(all.getFirst());
  }

  @Test
  void aCutEndsTheWaitAndEveryHold() throws Exception {
    openStreaming(MESSAGES);
    CompletableFuture<Ruling.Final> left = hangUpOnAHold(RESUMED);
    try (Peer bot = ask(true, ASKED)) {
      bot.until("event: ping");
      door.cut();
      assertThat(bot.rest()).doesNotContain("Bash", "denied");
    }
    assertThat(List.of(left, holds.take())).allMatch(CompletableFuture::isCancelled);
  }

  @Test
  void anUnreadableAnswerEndsInAnErrorAndIsPaid() throws Exception {
    open(MESSAGES, Site.answer(message("HTTP/1.1 200 OK", MESSAGES.stream(CALLS))));
    try (Peer bot = ask(true, ASKED)) {
      assertThat(bot.rest())
          .startsWith("HTTP/1.1 502")
          .contains("answer-unreadable")
          .doesNotContain("Bash");
    }
    assertThat(events.notes).singleElement().asString().contains("answer-unreadable");
    assertThat(events.usage).hasSize(1);
  }

  /** Returns once the answer is kept, which is before the provider is let go. */
  private CompletableFuture<Ruling.Final> hangUpOnAHold(String items) throws Exception {
    try (Peer bot = ask(true, items)) {
      bot.until(Sample.TEXT);
      CompletableFuture<Ruling.Final> hold = holds.take();
      released.take();
      return hold;
    }
  }

  /** The provider leaves its connection open, so the gateway must let go by itself. */
  private void openStreaming(Sample given) throws IOException {
    open(
        given,
        (site, peer) -> {
          Site.answer(STREAM + chunk(given.stream(CALLS))).run(site, peer);
          peer.rest();
          released.add(true);
        });
  }

  private void open(Sample given, Site.Script script) throws IOException {
    api = given;
    provider = new Site(script);
    ModelAccess model =
        new ModelAccess(
            api == MESSAGES ? Api.ANTHROPIC : Api.OPENAI,
            URI.create("http://" + provider.address()),
            null,
            "m");
    door =
        gateway.open(
            new RunAccess(EgressRules.of(List.of(), true), model),
            events,
            _ -> {
              CompletableFuture<Ruling.Final> hold = new CompletableFuture<>();
              holds.add(hold);
              return new Ruling.Held(hold);
            });
  }

  private Peer ask(boolean streamed, String items) throws IOException {
    Peer bot = Peer.at(door);
    String list = api == Sample.RESPONSES ? "input" : "messages";
    bot.send(
        message(
            "POST " + api.path + " HTTP/1.1",
            json("{'stream':%s,%s:[" + items + "]}", streamed, list)));
    return bot;
  }
}
