package org.countersign.core.connector;

import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;

/** The definitions of tools, as a connector lists them. */
public final class Definitions {
  /** What MCP allows in a tool's name. */
  public static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.-]{1,128}");

  private Definitions() {}

  /** Of all its members, in whatever order they came. Pins rely on it, so it never changes. */
  public static String digest(JsonNode definition) {
    return Sha256.hex(
        Json.MAPPER
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsBytes(definition));
  }
}
