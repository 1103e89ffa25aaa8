package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Clients are generated from the document, so moving a record must not rename its schema. */
class ReleasedNamesTest {
  private static final List<String> PROSE = List.of("summary", "description");

  @Test
  void theDocumentKeepsEveryReleasedRouteSchemaAndMember() throws IOException {
    JsonNode document = Json.MAPPER.readTree(OpenApi.document());
    List<String> released;
    try (InputStream in = getClass().getResourceAsStream("released-names.txt")) {
      released = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    assertThat(released).isNotEmpty().filteredOn(line -> !has(document, line)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("org.countersign.app.store.LaterReleasesTest#releases")
  void theDocumentSaysAllThatAReleasesDidAndAsksNoMoreOfACall(Path fixture) throws IOException {
    JsonNode released;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(fixture.resolve("openapi.json.gz")))) {
      released = Json.MAPPER.readTree(in);
    }

    assertThat(released.path("paths")).hasSizeGreaterThan(100);
    assertThat(breaks(released, Json.MAPPER.readTree(OpenApi.document()))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/paths/~1permits/get | operationId | \"renamed\"",
        "/paths/~1permits/get | parameters | []",
        "/paths/~1permits/post | parameters | [{\"in\":\"header\",\"name\":\"Idempotency-Key\",\"schema\":{\"type\":\"string\"},\"required\":true}]",
        "/components/schemas/PermitEntry/properties/entry | type | \"integer\"",
        "/components/schemas/PermitEntry | required | [\"entry\",\"organisation\"]"
      })
  void aChangeThatBreaksAClientIsFound(String place, String member, String value) {
    JsonNode before = Json.MAPPER.readTree(OpenApi.document());
    JsonNode after = before.deepCopy();
    after.withObject(place).set(member, Json.MAPPER.readTree(value));

    assertThat(breaks(before, after)).isNotEmpty();
  }

  private static List<String> breaks(JsonNode then, JsonNode now) {
    List<String> breaks = new ArrayList<>(missing(then, now, ""));
    for (JsonNode path : then.path("paths")) {
      for (JsonNode body : path.findValues("requestBody")) {
        for (String schema : body.findValuesAsString("$ref")) {
          String required = schema.substring(1) + "/required";
          // What a call must give may shrink, and not grow.
          breaks.remove(required);
          if (now.at(required).isArray()) {
            breaks.addAll(missing(now.at(required), then.at(required), required));
          }
          now.at(schema.substring(1) + "/properties")
              .forEachEntry((name, member) -> {
                String place = schema.substring(1) + "/properties/" + name;
                if (member.at("/anyOf/0").equals(then.at(place))) {
                  breaks.removeIf(found -> found.startsWith(place + "/"));
                }
              });
        }
      }
    }
    then.path("paths")
        .forEachEntry((path, methods) ->
            methods.forEachEntry((method, route) -> {
              if (required(now.path("paths").path(path).path(method)) > required(route)) {
                breaks.add(method + " " + path);
              }
            }));
    return breaks;
  }

  private static long required(JsonNode route) {
    return route
        .path("parameters")
        .valueStream()
        .filter(one -> one.path("required").asBoolean(false))
        .count();
  }

  /** The places of what is gone or changed. Lists may grow, and prose may change. */
  private static List<String> missing(JsonNode then, JsonNode now, String place) {
    if (then.isObject() && now.isObject()) {
      return then.propertyStream()
          .filter(member -> !(member.getValue().isString() && PROSE.contains(member.getKey())))
          .flatMap(member ->
              missing(member.getValue(), now.path(member.getKey()), place + "/" + member.getKey())
                  .stream())
          .toList();
    }
    boolean kept =
        then.isArray()
            ? then.valueStream()
                .allMatch(
                    old -> now.valueStream().anyMatch(item -> missing(old, item, place).isEmpty()))
            : then.equals(now);
    return kept ? List.of() : List.of(place);
  }

  /** A line is {@code METHOD PATH OPERATION} or {@code schema NAME MEMBER...}. */
  private static boolean has(JsonNode document, String line) {
    List<String> words = List.of(line.split(" "));
    if (words.getFirst().equals("schema")) {
      JsonNode schema = document.at("/components/schemas").path(words.get(1));
      return schema.isObject() && words.stream().skip(2).allMatch(schema.path("properties")::has);
    }
    JsonNode route = document.path("paths").path(words.get(1)).path(words.getFirst());
    return route.path("operationId").asString("").equals(words.get(2));
  }
}
