package org.countersign.core.ledger;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** The public known-answer data. A test that asks for it is skipped where it is absent. */
public final class Vectors {
  private Vectors() {}

  public static JsonNode example(String name) throws IOException {
    return Json.MAPPER.readTree(Files.readString(file("examples.json"))).required(name);
  }

  static List<JsonNode> cases(String name) throws IOException {
    return Files.readAllLines(file(name)).stream().map(Json.MAPPER::readTree).toList();
  }

  private static Path file(String name) {
    Path file =
        Path.of(System.getProperty("countersign.checkout"), "../shared/vectors/ledger", name);
    assumeTrue(Files.exists(file), file + " is absent");
    return file;
  }
}
