package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.ask;
import static org.countersign.gateway.Peer.chunk;
import static org.countersign.gateway.Peer.message;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.outage.Trouble;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which failures of a provider count as an outage, above all those after a 200. */
@Timeout(60)
class TroublesTest {
  private static final String STREAM =
      "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";

  private final RecordedEvents events = new RecordedEvents();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /v1/messages | {"type":"error","error":{"type":"overloaded_error"}} | UNAVAILABLE | overloaded_error
          /v1/messages | {"type":"error","error":{"type":"api_error"}} | UNAVAILABLE | api_error
          /v1/messages | {"type":"error","error":{"type":"rate_limit_error"}} | RATE_LIMIT | rate_limit_error
          /v1/messages | {"type":"error","error":{"type":"invalid_request_error"}} | |
          /v1/messages | {"type":"content_block_delta","delta":{"text":"overloaded_error"}} | UNAVAILABLE | unfinished
          /v1/messages | {"type":"message_stop"} | |
          /v1/responses | {"type":"response.failed","response":{"error":{"code":"server_error"}}} | UNAVAILABLE | server_error
          /v1/responses | {"type":"response.failed","response":{"error":{"code":"context_length_exceeded"}}} | |
          /v1/responses | {"type":"error","code":"rate_limit_exceeded"} | RATE_LIMIT | rate_limit_exceeded
          /v1/responses | {"type":"response.incomplete"} | |
          /v1/responses | {"type":"response.in_progress"} | UNAVAILABLE | unfinished
          /v1/chat/completions | {"error":{"type":"server_error","code":null}} | UNAVAILABLE | server_error
          /v1/chat/completions | {"error":{"type":"tokens","code":"insufficient_quota"}} | RATE_LIMIT | insufficient_quota
          /v1/chat/completions | {"error":{"type":"invalid_request_error"}} | |
          /v1/chat/completions | {"choices":[{"finish_reason":null}]} | UNAVAILABLE | unfinished
          /v1/chat/completions | {"choices":[{"finish_reason":"length"}]} | |
          """)
  void aStreamsLastEventDecides(String path, String last, Trouble.Cause cause, String named)
      throws Exception {
    String first =
        switch (path) {
          case "/v1/messages" -> "{\"type\":\"message_start\"}";
          case "/v1/responses" -> "{\"type\":\"response.created\"}";
          default -> "{\"choices\":[{}]}";
        };
    assertThat(call(path, STREAM + event(first) + event(last) + chunk(""))).contains(last);
    if (cause == null) {
      assertThat(events.trouble).isNull();
    } else {
      assertThat(events.trouble.cause()).isEqualTo(cause);
      assertThat(events.trouble.reason()).contains(named);
    }
    assertThat(events.usage).hasSize(1);
  }

  @Test
  void aDroppedConnectionIsAnOutage() throws Exception {
    call("/v1/messages", STREAM + chunk(MeterTest.START));
    assertThat(events.trouble.cause()).isEqualTo(Trouble.Cause.UNAVAILABLE);
    assertThat(events.trouble.reason()).contains("was cut");
  }

  @ParameterizedTest
  @CsvSource({"429, 7, RATE_LIMIT, 7", "529, soon, UNAVAILABLE, 0", "408, 3, UNAVAILABLE, 3"})
  void aStatusTellsHowLongToWait(int status, String after, Trouble.Cause cause, int seconds)
      throws Exception {
    call("/v1/messages", message("HTTP/1.1 %d No\r\nRetry-After: %s".formatted(status, after), ""));
    assertThat(events.trouble.cause()).isEqualTo(cause);
    assertThat(events.trouble.retryAfter()).isEqualTo(Duration.ofSeconds(seconds));
  }

  private String call(String path, String answer) throws Exception {
    try (Site provider = Site.answering(answer);
        Gateway gateway = new Gateway(_ -> List.of())) {
      Api api = path.endsWith("messages") ? Api.ANTHROPIC : Api.OPENAI;
      ModelAccess model =
          new ModelAccess(api, URI.create("http://" + provider.address()), null, "m");
      Door door =
          gateway.open(
              new RunAccess(EgressRules.of(List.of(), true), model), events, _ -> Ruling.ALLOWED);
      return ask(door, message("POST " + path + " HTTP/1.1", "{}"));
    }
  }

  private static String event(String data) {
    return chunk("data: " + data + "\n\n");
  }
}
