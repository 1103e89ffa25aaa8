package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.countersign.core.Json;

/** A model that says a word and makes two shell calls in one answer, and then is done. */
final class TalkingModel implements AutoCloseable {
  static final String FIRST = "echo first >> ran";
  static final String SECOND = "echo second >> ran";

  final List<String> requests = new CopyOnWriteArrayList<>();
  private final boolean talks;
  private final HttpServer server;

  TalkingModel(boolean talks) throws IOException {
    this.talks = talks;
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
    server.start();
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      List<String> commands = requests.size() == 1 ? List.of(FIRST, SECOND) : List.of();
      boolean text = talks || commands.isEmpty();
      String stream =
          exchange.getRequestURI().getPath().endsWith("messages")
              ? message(text, commands)
              : response(text, commands);
      exchange.getResponseHeaders().set("content-type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(stream.getBytes(UTF_8));
    }
  }

  private String message(boolean text, List<String> commands) {
    StringBuilder stream =
        new StringBuilder(
            event(
                "{'type':'message_start','message':{'id':%s,'type':'message','role':'assistant','model':'m','content':[],'usage':{'input_tokens':3,'output_tokens':1}}}",
                "msg_" + requests.size()));
    int index = 0;
    if (text) {
      stream.append(
          block(
              index++,
              Map.of("type", "text", "text", ""),
              Map.of("type", "text_delta", "text", "Well.")));
    }
    for (String command : commands) {
      stream.append(
          block(
              index++,
              Map.of("type", "tool_use", "id", "toolu_" + index, "name", "Bash", "input", Map.of()),
              Map.of(
                  "type",
                  "input_json_delta",
                  "partial_json",
                  Json.write(Map.of("command", command)))));
    }
    return stream
        + event(
            "{'type':'message_delta','delta':{'stop_reason':%s},'usage':{'output_tokens':4}}",
            commands.isEmpty() ? "end_turn" : "tool_use")
        + event("{'type':'message_stop'}");
  }

  private static String block(int index, Map<String, ?> start, Map<String, ?> delta) {
    return event("{'type':'content_block_start','index':%s,'content_block':%s}", index, start)
        + event("{'type':'content_block_delta','index':%s,'delta':%s}", index, delta)
        + event("{'type':'content_block_stop','index':%s}", index);
  }

  private static String response(boolean text, List<String> commands) {
    StringBuilder stream =
        new StringBuilder(event("{'type':'response.created','response':{'id':'r'}}"));
    if (text) {
      stream.append(
          event(
              "{'type':'response.output_item.done','item':{'type':'message','role':'assistant','content':[{'type':'output_text','text':'Well.'}]}}"));
    }
    for (String command : commands) {
      stream.append(
          event(
              "{'type':'response.output_item.done','item':{'type':'function_call','call_id':%s,'name':'exec_command','arguments':%s}}",
              "call_" + commands.indexOf(command), Json.write(Map.of("cmd", command))));
    }
    return stream
        + event(
            "{'type':'response.completed','response':{'id':'r','usage':{'input_tokens':3,'output_tokens':4,'total_tokens':7}}}");
  }

  private static String event(String template, Object... values) {
    String data =
        template.replace('\'', '"').formatted(Stream.of(values).map(Json::write).toArray());
    return "event: %s\ndata: %s\n\n"
        .formatted(Json.MAPPER.readTree(data).path("type").asString(), data);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
