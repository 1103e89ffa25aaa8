package org.countersign.app.api;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;

class RoutesTest {
  /** Jakarta REST picks the class with the longest path, and never tries another. */
  @Test
  void noRouteIsHiddenByAnotherResourcesPath() {
    for (Class<?> resource : Api.RESOURCES) {
      String own = root(resource);
      for (Method method : resource.getMethods()) {
        if (method.isAnnotationPresent(Path.class)) {
          String route = plain(own + method.getAnnotation(Path.class).value());
          assertThat(Api.RESOURCES)
              .as("resources that hide %s of %s", route, resource.getSimpleName())
              .noneMatch(
                  other -> root(other).length() > own.length() && route.startsWith(root(other)));
        }
      }
    }
  }

  private static String root(Class<?> resource) {
    return plain(resource.getAnnotation(Path.class).value());
  }

  private static String plain(String path) {
    return ("/" + path + "/").replaceAll("\\{[^}]*}", "{}").replaceAll("/+", "/");
  }

  @Test
  void everyRouteIsDescribedUnderANameOfItsOwn() {
    long routes =
        Api.RESOURCES.stream()
            .flatMap(resource -> Stream.of(resource.getMethods()))
            .filter(method -> method.isAnnotationPresent(Summary.class))
            .count();
    assertThat(Json.MAPPER.readTree(OpenApi.document()).findValuesAsString("operationId"))
        .hasSize((int) routes)
        .doesNotHaveDuplicates();
  }
}
