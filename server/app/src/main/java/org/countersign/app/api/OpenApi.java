package org.countersign.app.api;

import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Json;
import tools.jackson.databind.SerializationFeature;

/** The API's description, read off its routes. */
final class OpenApi {
  static final String PATH = "openapi.json";
  private static final String JSON = "application/json";

  private final Schemas schemas = new Schemas();
  private final Map<String, Map<String, Object>> paths = new TreeMap<>();

  private OpenApi() {}

  static String document() {
    OpenApi api = new OpenApi();
    for (Class<?> resource : Api.RESOURCES) {
      Stream.of(resource.getMethods())
          .filter(method -> method.isAnnotationPresent(Summary.class))
          .forEach(method -> api.describe(resource, method));
    }
    return Json.MAPPER
        .writer()
        .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS, SerializationFeature.INDENT_OUTPUT)
        .writeValueAsString(
            Map.of(
                "openapi", "3.1.0",
                "info", Map.of("title", "Countersign", "version", "1"),
                "servers", List.of(Map.of("url", Api.ROOT)),
                "security", List.of(Map.of("token", List.of())),
                "paths", api.paths,
                "components",
                    Map.of(
                        "schemas", api.schemas.named(),
                        "securitySchemes",
                            Map.of("token", Map.of("type", "http", "scheme", "bearer")))));
  }

  private void describe(Class<?> resource, Method method) {
    Path own = method.getAnnotation(Path.class);
    String path =
        ("/" + resource.getAnnotation(Path.class).value() + (own == null ? "" : "/" + own.value()))
            .replaceAll("/+", "/");
    String verb =
        Stream.of(method.getAnnotations())
            .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow()
            .value();
    Map<String, Object> operation = new TreeMap<>();
    operation.put("operationId", method.getName());
    operation.put("summary", method.getAnnotation(Summary.class).value());
    operation.put("responses", responses(method));
    List<Object> parameters = new ArrayList<>();
    operation.put("parameters", parameters);
    for (Parameter parameter : method.getParameters()) {
      PathParam inPath = parameter.getAnnotation(PathParam.class);
      QueryParam inQuery = parameter.getAnnotation(QueryParam.class);
      HeaderParam inHeader = parameter.getAnnotation(HeaderParam.class);
      if (inPath != null) {
        parameters.add(parameter(inPath.value(), "path", parameter));
      } else if (inQuery != null) {
        parameters.add(parameter(inQuery.value(), "query", parameter));
      } else if (inHeader != null) {
        parameters.add(parameter(inHeader.value(), "header", parameter));
      } else if (parameter.getType().isRecord()) {
        operation.put("requestBody", Map.of("content", content(JSON, parameter.getType())));
      }
    }
    if (!verb.equals(HttpMethod.GET)) {
      parameters.add(
          Map.of("name", Idempotency.HEADER, "in", "header", "schema", schemas.of(String.class)));
    }
    if (path.equals("/" + PATH)) {
      operation.put("security", List.of());
    }
    paths.computeIfAbsent(path, _ -> new TreeMap<>()).put(verb.toLowerCase(Locale.ROOT), operation);
  }

  private Map<String, ?> parameter(String name, String place, Parameter parameter) {
    return Map.of(
        "name",
        name,
        "in",
        place,
        "required",
        place.equals("path"),
        "schema",
        schemas.of(parameter.getParameterizedType()));
  }

  private Map<String, ?> responses(Method method) {
    Map<String, ?> refusal =
        Map.of(
            "description", "A refusal.", "content", content(Problems.TYPE, Problems.Problem.class));
    Streams streams = method.getAnnotation(Streams.class);
    Class<?> returned = streams == null ? method.getReturnType() : streams.value();
    Produces produces = method.getAnnotation(Produces.class);
    if (returned == void.class && produces == null) {
      return Map.of("204", Map.of("description", "Done."), "default", refusal);
    }
    Map<String, ?> content =
        returned.isRecord()
            ? content(JSON, returned)
            : Map.of(produces == null ? JSON : produces.value()[0], Map.of());
    return Map.of("200", Map.of("description", "Done.", "content", content), "default", refusal);
  }

  private Map<String, ?> content(String media, Class<?> record) {
    return Map.of(media, Map.of("schema", schemas.of(record)));
  }
}
