package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Clients are generated from the document, so moving a record must not rename its schema. */
class ReleasedNamesTest {
  @Test
  void theDocumentKeepsEveryReleasedRouteSchemaAndMember() throws IOException {
    JsonNode document = Json.MAPPER.readTree(OpenApi.document());
    List<String> released;
    try (InputStream in = getClass().getResourceAsStream("released-names.txt")) {
      released = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    assertThat(released).isNotEmpty().filteredOn(line -> !has(document, line)).isEmpty();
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
