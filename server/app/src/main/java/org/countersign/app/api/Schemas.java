package org.countersign.app.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.brief.PathRules;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** JSON Schemas of the API's records, made from the records so that they cannot drift. */
final class Schemas {
  private static final Map<Type, Map<String, ?>> PLAIN =
      Map.ofEntries(
          Map.entry(String.class, Map.of("type", "string")),
          Map.entry(boolean.class, Map.of("type", "boolean")),
          Map.entry(Boolean.class, Map.of("type", "boolean")),
          Map.entry(int.class, Map.of("type", "integer")),
          Map.entry(Integer.class, Map.of("type", "integer")),
          Map.entry(long.class, Map.of("type", "integer", "format", "int64")),
          Map.entry(Long.class, Map.of("type", "integer", "format", "int64")),
          Map.entry(BigDecimal.class, Map.of("type", "number")),
          Map.entry(Double.class, Map.of("type", "number")),
          Map.entry(PathRules.class, Map.of("type", "array", "items", Map.of("type", "string"))),
          Map.entry(JsonNode.class, Map.of("type", "object")),
          Map.entry(UUID.class, Map.of("type", "string", "format", "uuid")),
          Map.entry(Instant.class, Map.of("type", "string", "format", "date-time")),
          Map.entry(CommitId.class, Map.of("type", "string", "pattern", "^[0-9a-f]{40}$")));

  private final Map<String, Object> named = new TreeMap<>();
  private final Set<Class<?>> begun = new HashSet<>();

  Map<String, Object> named() {
    return named;
  }

  Map<String, ?> of(Type type) {
    Map<String, ?> plain = PLAIN.get(type);
    if (plain != null) {
      return plain;
    }
    if (type instanceof ParameterizedType map && map.getRawType().equals(Map.class)) {
      return Map.of("type", "object", "additionalProperties", of(map.getActualTypeArguments()[1]));
    }
    if (type instanceof ParameterizedType list) {
      return Map.of("type", "array", "items", of(list.getActualTypeArguments()[0]));
    }
    Class<?> raw = (Class<?>) type;
    if (raw.isEnum()) {
      return Map.of(
          "type",
          "string",
          "enum",
          Stream.of(raw.getEnumConstants())
              .map(each -> each instanceof Named named ? named.word() : each.toString())
              .toList());
    }
    String name =
        raw.getName()
            .substring(raw.getPackageName().length() + 1)
            .replaceAll("\\w+Resource\\$|\\$", "");
    // A record may hold its own kind, as a parallel step holds its branches.
    if (begun.add(raw)) {
      Map<String, ?> schema = object(raw);
      if (!schema.equals(named.computeIfAbsent(name, _ -> schema))) {
        throw new IllegalStateException("Two records of the API are named " + name);
      }
    }
    return Map.of("$ref", "#/components/schemas/" + name);
  }

  private Map<String, ?> object(Class<?> record) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      Map<String, ?> schema = of(component.getGenericType());
      if (isOptional(component)) {
        schema = Map.of("anyOf", List.of(schema, Map.of("type", "null")));
      } else {
        required.add(memberName(component));
      }
      properties.put(memberName(component), schema);
    }
    return Map.of("type", "object", "properties", properties, "required", required);
  }

  static boolean isOptional(RecordComponent component) {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  static String memberName(RecordComponent component) {
    JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
    return renamed != null
        ? renamed.value()
        : component.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
  }
}
