package org.countersign.core.imports;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.memory.PageEdit;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/**
 * Writes an export piece by piece. After its start come the lists of {@link Section}, each whole
 * and in that order. Only {@link #finish} ends the JSON, so that a failure leaves no file that
 * looks whole.
 */
public final class ExportWriter {
  /** The lists that have no bound. */
  public enum Section implements Named {
    PAGES,
    HISTORY,
    /** Each version of each repository that the server keeps, oldest first, as a git pack. */
    FILES,
    /** The team's own, and those that it has imported, each as {@code ledger export} writes it. */
    LEDGERS
  }

  /** Bytes of any length. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  static final String CONTENT = "content";

  private final OutputStream out;
  private final JsonGenerator json;

  public ExportWriter(OutputStream out, TeamExport start) {
    this.out = out;
    json = Json.MAPPER.createGenerator(out);
    json.writeStartObject();
    Json.MAPPER.<JsonNode>valueToTree(start).forEachEntry(json::writePOJOProperty);
  }

  public void begin(Section section) {
    endList();
    json.writeArrayPropertyStart(section.word());
  }

  public void page(PageEdit page) {
    json.writePOJO(page);
  }

  public void note(TeamExport.Note note) {
    json.writePOJO(note);
  }

  public void version(String repository, CommitId commit, Content pack) throws IOException {
    json.writeStartObject();
    json.writeStringProperty("repository", repository);
    json.writeStringProperty("commit", commit.hex());
    endWith(pack);
  }

  public void ledger(String key, Content export) throws IOException {
    json.writeStartObject();
    json.writeStringProperty("key", key);
    endWith(export);
  }

  public void finish() {
    endList();
    json.writeEndObject();
    json.flush();
  }

  private void endList() {
    if (json.streamWriteContext().inArray()) {
      json.writeEndArray();
    }
  }

  private void endWith(Content content) throws IOException {
    json.writeName(CONTENT);
    json.writeRawValue("\"");
    json.flush();
    OutputStream base64 =
        Base64.getEncoder()
            .wrap(
                new BufferedOutputStream(out, 1 << 16) {
                  @Override
                  public void close() throws IOException {
                    flush();
                  }
                });
    content.writeTo(base64);
    base64.close();
    json.writeRaw('"');
    json.writeEndObject();
  }
}
