package org.countersign.acceptance.rights;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.countersign.acceptance.rights.Entrances.Route;

/** Each entrance with its line. One that has none, or a line without an entrance, fails. */
final class Rights {
  private Rights() {}

  static Map<Route, Table.Line> routes() {
    return match(
        Entrances.routes(),
        Table.read("routes.txt"),
        Route::operation,
        route -> route.reads() && route.path().startsWith("/teams/{team}"));
  }

  static Map<String, Table.Line> views() {
    return match(
        Entrances.views(),
        Table.read("views.txt"),
        view -> view,
        view -> view.startsWith("/teams/:team"));
  }

  private static <T> Map<T, Table.Line> match(
      List<T> entrances, Table table, Function<T, String> key, Predicate<T> readsATeam) {
    Map<T, Table.Line> matched = new LinkedHashMap<>();
    List<String> advice = new ArrayList<>();
    for (T entrance : entrances) {
      Table.Line line = table.lines().get(key.apply(entrance));
      if (line == null && !readsATeam.test(entrance)) {
        advice.add(table.advice(key.apply(entrance), entrance.toString()));
      }
      matched.put(entrance, line == null ? Table.FOR_READERS : line);
    }
    assertThat(String.join("\n", advice)).isEmpty();
    assertThat(table.lines().keySet())
        .as("the lines of %s", table.file())
        .isSubsetOf(entrances.stream().map(key).toList());
    return matched;
  }
}
