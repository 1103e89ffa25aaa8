package org.countersign.core.imports;

import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.imports.ExportWriter.Section;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.text.Place;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads an export in one pass, with its members in any order, and holds only its start. */
public final class ExportReader {
  /** Takes what has no bound. */
  public interface Sink {
    void page(PageEdit page) throws IOException;

    void note(TeamExport.Note note) throws IOException;

    /** Where the content of the next version or ledger goes. */
    OutputStream content() throws IOException;

    void version(String repository, CommitId commit) throws IOException;

    void ledger(String key) throws IOException;
  }

  /** {@code unknown} names the members that this release does not know. */
  public record Start(TeamExport export, List<String> unknown) {}

  private final String file;
  private final Metered in;
  private final Sink sink;

  public ExportReader(String file, InputStream in, Sink sink) {
    this.file = file;
    this.in = new Metered(in);
    this.sink = sink;
  }

  /** Empty if it is JSON of another format. What the sink got counts once this returns. */
  public Optional<Start> read() throws IOException {
    try (JsonParser json = Json.MAPPER.createParser(in)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      ObjectNode start = Json.MAPPER.createObjectNode();
      for (String name = json.nextName(); name != null; name = json.nextName()) {
        json.nextToken();
        Optional<Section> section = Named.parse(Section.class, name);
        if (section.isPresent()) {
          list(json, section.get());
        } else {
          start.set(name, json.readValueAsTree());
        }
      }
      if (!start.path("format").asString("").equals(TeamExport.FORMAT)) {
        return Optional.empty();
      }
      require(json.nextToken() == null);
      TeamExport export = Json.MAPPER.treeToValue(start, TeamExport.class);
      JsonNode known = Json.MAPPER.valueToTree(export);
      return Optional.of(
          new Start(
              export, start.propertyNames().stream().filter(key -> !known.has(key)).toList()));
    } catch (JacksonIOException e) {
      if (e.getCause() instanceof CharConversionException) {
        throw damaged();
      }
      throw e.getCause();
    } catch (JacksonException | IllegalArgumentException e) {
      throw damaged();
    }
  }

  private void list(JsonParser json, Section section) throws IOException {
    require(json.currentToken() == JsonToken.START_ARRAY);
    long left = in.left;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      require(json.currentToken() == JsonToken.START_OBJECT);
      in.left = Sources.MOST_BYTES;
      switch (section) {
        case PAGES -> sink.page(Json.MAPPER.treeToValue(json.readValueAsTree(), PageEdit.class));
        case HISTORY ->
            sink.note(Json.MAPPER.treeToValue(json.readValueAsTree(), TeamExport.Note.class));
        case FILES -> {
          JsonNode version = withContent(json);
          sink.version(
              version.required("repository").asString(),
              new CommitId(version.required("commit").asString()));
        }
        case LEDGERS -> sink.ledger(withContent(json).required("key").asString());
      }
    }
    in.left = left;
  }

  /** Returns the other members. */
  private JsonNode withContent(JsonParser json) throws IOException {
    ObjectNode others = Json.MAPPER.createObjectNode();
    boolean found = false;
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      json.nextToken();
      if (name.equals(ExportWriter.CONTENT)) {
        long left = in.left;
        in.left = TeamExport.MOST_BYTES;
        try (OutputStream out = sink.content()) {
          json.readBinaryValue(out);
        }
        in.left = left;
        found = true;
      } else {
        others.set(name, json.readValueAsTree());
      }
    }
    require(found);
    return others;
  }

  private void require(boolean whole) {
    if (!whole) {
      throw damaged();
    }
  }

  private Refusal damaged() {
    return new Place(file, 0)
        .refusal(
            "import-damaged", "this is not a whole export of a team.", "Export the team again.");
  }

  /** Bounds what is held in memory: the start as a whole, and each entry of a list. */
  private static final class Metered extends FilterInputStream {
    private long left = Sources.MOST_BYTES;

    Metered(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      int count = super.read(bytes, from, length);
      left -= Math.max(count, 0);
      if (left < 0) {
        throw Refusal.tooLarge(
            "import-too-large",
            "The export's settings, or one of its texts, are larger than 16 MiB.",
            "Export the team again.");
      }
      return count;
    }
  }
}
