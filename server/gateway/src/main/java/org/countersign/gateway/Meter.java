package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.team.Api;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** Reads the usage out of one answer as it passes, streamed or plain. */
final class Meter {
  private static final int LARGEST_DOCUMENT = 16 << 20;
  private static final int BYTES_PER_TOKEN = 4;

  /** The most that one figure is believed, so that sums cannot overflow. */
  private static final long MOST_TOKENS = Integer.MAX_VALUE;

  /** Where the APIs name an error, the most exact last. */
  private static final List<JsonPointer> ERRORS =
      Stream.of("/error/type", "/error/code", "/code", "/response/error/code")
          .map(JsonPointer::compile)
          .toList();

  private final Api api;
  private final boolean streamed;

  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private Usage reported = new Usage(0, 0, 0, 0);
  private long answerBytes;
  private long events;
  private boolean outputIsFinal;
  private boolean begun;
  private boolean lastChoiceSeen;
  private boolean ended;
  private String error = "";

  Meter(Api api, boolean streamed) {
    this.api = api;
    this.streamed = streamed;
  }

  void accept(byte[] bytes) {
    answerBytes += bytes.length;
    int start = 0;
    for (int i = 0; streamed && i < bytes.length; i++) {
      if (bytes[i] == '\n' || bytes[i] == '\r') {
        keep(bytes, start, i);
        readPending();
        start = i + 1;
      }
    }
    keep(bytes, start, bytes.length);
  }

  /** Whether the stream's closing event has passed. */
  boolean ended() {
    return ended;
  }

  /** The type or code of the error with which the stream ended; empty if there was none. */
  String error() {
    return error;
  }

  /** Whether this is one of the API's streams, and it has not reached its end. */
  boolean unfinished() {
    return streamed && begun && !ended && !lastChoiceSeen;
  }

  /** The usage, once no more will be read. An output that was not reported is estimated. */
  Usage settle() {
    readPending();
    long estimate = outputIsFinal ? 0 : streamed ? events : answerBytes / BYTES_PER_TOKEN;
    return new Usage(
        reported.input(),
        Math.max(reported.output(), estimate),
        reported.cacheRead(),
        reported.cacheWrite());
  }

  /** Whether the provider has reported all of it. Some servers send zeros in place of figures. */
  boolean isWhole() {
    return outputIsFinal && reported.total() > 0;
  }

  private void keep(byte[] bytes, int from, int to) {
    pending.write(bytes, from, Math.min(to - from, LARGEST_DOCUMENT - pending.size()));
  }

  private void readPending() {
    String text = pending.toString(UTF_8);
    pending.reset();
    if (!streamed) {
      read(text);
    } else if (text.startsWith("data:")) {
      String data = text.substring("data:".length()).strip();
      ended |= data.equals("[DONE]");
      events++;
      read(data);
    }
  }

  private void read(String json) {
    JsonNode document;
    try {
      document = Json.MAPPER.readTree(json);
    } catch (JacksonException e) {
      return;
    }
    for (JsonPointer place : ERRORS) {
      error = document.at(place).stringValue(error);
    }
    switch (document.path("type").asString("")) {
      case "message_start" -> {
        begun = true;
        note(document.at("/message/usage"), false);
      }
      case "response.created" -> begun = true;
      case "response.completed", "response.incomplete", "response.failed" -> {
        ended = true;
        note(document.at("/response/usage"), true);
      }
      case "message_stop", "error" -> ended = true;
      default -> {
        begun |= document.has("choices");
        lastChoiceSeen |= document.at("/choices/0/finish_reason").isString();
        note(document.path("usage"), true);
      }
    }
  }

  /** Each report counts from the start of the call, and may leave out what an earlier one said. */
  private void note(JsonNode usage, boolean isFinal) {
    if (!usage.isObject() || usage.isEmpty()) {
      return;
    }
    outputIsFinal |= isFinal;
    Usage now = api == Api.ANTHROPIC ? anthropic(usage) : openAi(usage);
    reported =
        new Usage(
            now.input() > 0 ? now.input() : reported.input(),
            Math.max(now.output(), reported.output()),
            Math.max(now.cacheRead(), reported.cacheRead()),
            Math.max(now.cacheWrite(), reported.cacheWrite()));
  }

  private static Usage anthropic(JsonNode usage) {
    return new Usage(
        count(usage, "/input_tokens"),
        count(usage, "/output_tokens"),
        count(usage, "/cache_read_input_tokens"),
        count(usage, "/cache_creation_input_tokens"));
  }

  private static Usage openAi(JsonNode usage) {
    boolean chat = usage.has("prompt_tokens");
    String input = chat ? "/prompt_tokens" : "/input_tokens";
    long read = count(usage, input + "_details/cached_tokens");
    long written = count(usage, input + "_details/cache_write_tokens");
    return new Usage(
        Math.max(0, count(usage, input) - read - written),
        count(usage, chat ? "/completion_tokens" : "/output_tokens"),
        read,
        written);
  }

  private static long count(JsonNode usage, String pointer) {
    return Math.clamp(usage.at(pointer).asLong(0), 0, MOST_TOKENS);
  }
}
