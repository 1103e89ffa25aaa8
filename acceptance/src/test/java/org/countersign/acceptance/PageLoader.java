package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/**
 * Loads a page of the console with the three requests that a browser needs for it, and no browser.
 */
final class PageLoader {
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final String url;

  PageLoader(Installation installation) {
    url = installation.url();
    send(
        HttpRequest.newBuilder(
            URI.create(
                installation.cli("console", "--json").exits(0).json().path("url").asString())));
  }

  /** Returns the milliseconds. */
  double load(String address) {
    String[] parts = (address.substring(1) + "?").split("\\?", -1);
    long start = System.nanoTime();
    send(HttpRequest.newBuilder(URI.create(url + address)));
    JsonNode window =
        Json.MAPPER
            .readTree(
                send(
                    HttpRequest.newBuilder(
                        URI.create(
                            url
                                + "/?v-r=init&location="
                                + parts[0]
                                + "&query="
                                + URLEncoder.encode(parts[1], UTF_8)))))
            .path("appConfig");
    Map<String, ?> navigate =
        Map.of(
            "type",
            "event",
            "node",
            1,
            "event",
            "ui-navigate",
            "data",
            Map.of(
                "route",
                parts[0],
                "query",
                parts[1],
                "appShellTitle",
                "",
                "historyState",
                Map.of(),
                "trigger",
                ""));
    String page = call(window, 0, Map.of("rpc", List.of(navigate)));
    double millis = (System.nanoTime() - start) / 1e6;
    assertThat(page)
        .as(address)
        .contains("\"h1\"")
        .doesNotContain("This page cannot be shown", "No such page");
    call(window, 1, Map.of("rpc", List.of(), "UNLOAD", true));
    return millis;
  }

  private String call(JsonNode window, int turn, Map<String, ?> members) {
    Map<String, Object> message = new HashMap<>(members);
    message.putAll(
        Map.of(
            "csrfToken",
            window.at("/uidl/Vaadin-Security-Key").asString(),
            "syncId",
            turn,
            "clientId",
            turn));
    return send(
        HttpRequest.newBuilder(
                URI.create(url + "/?v-r=uidl&v-uiId=" + window.path("v-uiId").asInt()))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(Json.write(message))));
  }

  private String send(HttpRequest.Builder request) {
    HttpResponse<String> answer =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(answer.statusCode()).as(answer.body()).isLessThan(400);
    return answer.body();
  }
}
