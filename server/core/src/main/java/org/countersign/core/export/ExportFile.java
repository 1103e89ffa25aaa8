package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Cosigned;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON Lines: a header with the signed checkpoint, then the exact bytes of each leaf. Those are
 * canonical JSON, which holds no line feed.
 */
public final class ExportFile {
  static final String FORMAT = "countersign-export/1";
  private static final String ANY_VERSION = "countersign-export/";

  private ExportFile() {}

  public static void writeHeader(OutputStream out, String checkpoint) throws IOException {
    writeHeader(out, checkpoint, List.of());
  }

  /** With as many of the cosigned checkpoints, from the first on, as a line has room for. */
  public static void writeHeader(OutputStream out, String checkpoint, List<Cosigned> cosigned)
      throws IOException {
    ObjectNode header =
        Json.MAPPER.createObjectNode().put("format", FORMAT).put("checkpoint", checkpoint);
    Cosigned.addTo(header, cosigned);
    byte[] line = Json.MAPPER.writeValueAsBytes(header);
    if (line.length > Entry.MAX_BYTES && !cosigned.isEmpty()) {
      writeHeader(out, checkpoint, cosigned.subList(0, cosigned.size() - 1));
    } else {
      writeEntry(out, line);
    }
  }

  public static void writeEntry(OutputStream out, byte[] leaf) throws IOException {
    out.write(leaf);
    out.write('\n');
  }

  /** The checkpoint of an export, unchecked. Only the file's start is read. */
  public static String checkpointOf(InputStream export) throws IOException {
    return readHeader(new Lines(export)).text("checkpoint");
  }

  static StrictJson readHeader(Lines lines) throws IOException {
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
    return header;
  }
}
