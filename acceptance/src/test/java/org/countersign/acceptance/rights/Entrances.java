package org.countersign.acceptance.rights;

import com.tngtech.archunit.core.domain.JavaAnnotation;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;

/** Every way into the server, read off its compiled classes. */
final class Entrances {
  private static final String VAADIN = "com.vaadin.flow.router.";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Installation.CHECKOUT.resolve("server/app/target/classes"),
              Installation.CHECKOUT.resolve("web-ui/target/classes"));

  record Route(String operation, String method, String path) {
    boolean reads() {
      return method.equals("GET");
    }

    @Override
    public String toString() {
      return "%s %s (%s)".formatted(method, path, operation);
    }
  }

  private Entrances() {}

  static List<Route> routes() {
    return CLASSES.stream()
        .flatMap(type -> type.getMethods().stream())
        .flatMap(
            method -> verbs(method).map(verb -> new Route(method.getName(), verb, path(method))))
        .sorted(Comparator.comparing(Route::path).thenComparing(Route::method))
        .toList();
  }

  /** As in {@code /teams/:team/tasks/:id}, without optional parameters and patterns. */
  static List<String> views() {
    return annotations()
        .flatMap(each ->
            is(each, VAADIN + "RouteAlias$Container")
                ? Stream.of((JavaAnnotation<?>[]) each.get("value").orElseThrow())
                : Stream.of(each))
        .filter(each -> is(each, VAADIN + "Route") || is(each, VAADIN + "RouteAlias"))
        .map(each -> "/" + each.get("value").orElseThrow())
        .map(route -> route.replaceAll("\\([^/]*\\)", "").replaceAll("/:\\w+[?*]", ""))
        .distinct()
        .sorted()
        .toList();
  }

  static List<String> servletPaths() {
    return annotations()
        .filter(each -> is(each, "jakarta.servlet.annotation.WebServlet"))
        .flatMap(each -> Stream.of("value", "urlPatterns").flatMap(name -> each.get(name).stream()))
        .flatMap(paths -> Stream.of((String[]) paths))
        .toList();
  }

  private static Stream<JavaAnnotation<?>> annotations() {
    return CLASSES.stream().flatMap(type -> type.getAnnotations().stream());
  }

  private static boolean is(JavaAnnotation<?> annotation, String name) {
    return annotation.getRawType().getName().equals(name);
  }

  private static Stream<String> verbs(JavaMethod method) {
    return method.getAnnotations().stream()
        .flatMap(each -> each.getRawType().tryGetAnnotationOfType(HttpMethod.class).stream())
        .map(HttpMethod::value);
  }

  private static String path(JavaMethod method) {
    String own =
        method.tryGetAnnotationOfType(Path.class).map(path -> "/" + path.value()).orElse("");
    return ("/" + method.getOwner().getAnnotationOfType(Path.class).value() + own)
        .replaceAll("/+", "/");
  }
}
