package org.countersign.runner.container;

import java.io.IOException;
import java.util.List;
import org.countersign.core.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An image in the engine's storage. It is run by its id, so a tag that moves changes nothing.
 *
 * @param id the digest of its configuration, which names each layer by digest
 * @param variables its own, each as NAME=value
 */
record Image(String id, List<String> variables) {
  static Image find(Engine engine, String name) {
    try {
      JsonNode image = JsonMapper.shared().readTree(engine.ask("image", "inspect", name)).path(0);
      String hex = image.path("Id").asString("").replace("sha256:", "");
      if (!hex.matches("[0-9a-f]{64}")) {
        throw new IOException("it has no digest");
      }
      // For a name without a value, the engine would look into its own environment.
      return new Image(
          "sha256:" + hex,
          EngineFacts.texts(image.path("Config").path("Env")).stream()
              .filter(variable -> variable.matches("(?s)[^=\\x00]+=[^\\x00]*"))
              .toList());
    } catch (IOException | JacksonException e) {
      throw Refusal.unavailable(
          "image-missing",
          "The image %s is not on the server's machine (%s).".formatted(name, e.getMessage()),
          "Have the operator load it, or run `%s pull %s` as the server's user."
              .formatted(engine.name(), name),
          e);
    }
  }
}
