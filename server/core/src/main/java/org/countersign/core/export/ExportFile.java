package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.countersign.core.Json;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import tools.jackson.databind.JsonNode;

/**
 * JSON Lines: a header with the signed checkpoint, then the exact bytes of each leaf. Those are
 * canonical JSON, which holds no line feed.
 */
public final class ExportFile {
  static final String FORMAT = "countersign-export/1";
  private static final String ANY_VERSION = "countersign-export/";

  private ExportFile() {}

  public static void writeHeader(OutputStream out, String checkpoint) throws IOException {
    JsonNode header =
        Json.MAPPER.createObjectNode().put("format", FORMAT).put("checkpoint", checkpoint);
    writeEntry(out, Json.MAPPER.writeValueAsBytes(header));
  }

  public static void writeEntry(OutputStream out, byte[] leaf) throws IOException {
    out.write(leaf);
    out.write('\n');
  }

  /** The checkpoint of an export, unchecked. Only the file's start is read. */
  public static String checkpointOf(InputStream export) throws IOException {
    return readHeader(new Lines(export));
  }

  static String readHeader(Lines lines) throws IOException {
    byte[] line = lines.next();
    if (line == null) {
      throw new Unverifiable("The export is empty.");
    }
    String text = new String(line, UTF_8);
    boolean cutInItsStart = lines.ended() && ("{\"format\":\"" + ANY_VERSION).startsWith(text);
    if (!text.contains(ANY_VERSION) && !cutInItsStart) {
      throw new Unverifiable(
          "Line %d is not the header of an export. Give what `ledger export` wrote; evidence is checked by `verify`."
              .formatted(lines.number()));
    }
    StrictJson header = StrictJson.parse(text, "The export's header");
    if (!header.text("format").equals(FORMAT)) {
      throw new Unverifiable(
          "Line %d names a version of the format that this release does not know. It reads %s."
              .formatted(lines.number(), FORMAT));
    }
    return header.text("checkpoint");
  }
}
