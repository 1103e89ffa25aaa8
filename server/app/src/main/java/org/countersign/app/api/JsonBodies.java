package org.countersign.app.api;

import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.MismatchedInputException;

/** Reads and writes records as JSON. A request's members are checked against its record. */
public final class JsonBodies implements MessageBodyReader<Record>, MessageBodyWriter<Record> {
  private static final int LARGEST_BODY = 2 << 20;

  @Override
  public boolean isReadable(
      Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
    return type.isRecord();
  }

  @Override
  public Record readFrom(
      Class<Record> type,
      Type generic,
      Annotation[] annotations,
      MediaType media,
      MultivaluedMap<String, String> headers,
      InputStream in)
      throws IOException {
    byte[] bytes = bytes(in);
    try {
      JsonNode body =
          bytes.length == 0 ? Json.MAPPER.createObjectNode() : Json.MAPPER.readTree(bytes);
      check(body, type);
      return Json.MAPPER.treeToValue(body, type);
    } catch (JacksonException e) {
      if (e.getClass().equals(MismatchedInputException.class) && !e.getPath().isEmpty()) {
        throw bad(
            "The member '%s' holds a value of the wrong type."
                .formatted(e.getPath().getFirst().getPropertyName()));
      }
      throw bad(
          "The request's JSON cannot be read: " + Printable.clip(e.getOriginalMessage(), 200));
    }
  }

  static byte[] bytes(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(LARGEST_BODY + 1);
    if (bytes.length > LARGEST_BODY) {
      throw Refusal.tooLarge(
          "request-too-large", "The request is larger than 2 MiB.", "Send less.");
    }
    return bytes;
  }

  /** An unknown member is refused: a misspelt {@code dry_run} must not apply the file. */
  private static void check(JsonNode body, Class<?> type) {
    if (!body.isObject()) {
      throw bad("The request must be a JSON object.");
    }
    List<String> known = Stream.of(type.getRecordComponents()).map(Schemas::memberName).toList();
    for (String name : body.propertyNames()) {
      if (!known.contains(name)) {
        throw bad(
            "The member '%s' is not one of: %s."
                .formatted(Printable.clip(name, 80), String.join(", ", known)));
      }
    }
    for (RecordComponent component : type.getRecordComponents()) {
      if (!Schemas.isOptional(component) && !body.hasNonNull(Schemas.memberName(component))) {
        throw bad("The request lacks the member '%s'.".formatted(Schemas.memberName(component)));
      }
      if (body.path(Schemas.memberName(component)).valueStream().anyMatch(JsonNode::isNull)) {
        throw bad("The member '%s' holds a null.".formatted(Schemas.memberName(component)));
      }
    }
  }

  static Refusal bad(String reason) {
    return Refusal.badInput("bad-request", reason, "See " + Api.ROOT + "/" + OpenApi.PATH + ".");
  }

  @Override
  public boolean isWriteable(
      Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
    return type.isRecord();
  }

  @Override
  public void writeTo(
      Record value,
      Class<?> type,
      Type generic,
      Annotation[] annotations,
      MediaType media,
      MultivaluedMap<String, Object> headers,
      OutputStream out)
      throws IOException {
    out.write(Json.MAPPER.writeValueAsBytes(value));
  }
}
