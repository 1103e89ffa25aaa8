package org.countersign.console.chat;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.countersign.console.page.Live;

/** Parts that are drawn once and then updated, so that what a person types into one stays. */
final class Keyed extends Div {
  private static final long serialVersionUID = 1L;

  /** One part as it should be now. It is drawn anew only when its key changes. */
  record Part<T>(Object key, T value, Supplier<Shows<T>> draw) {}

  /** A component, and how to bring it up to date. */
  record Shows<T>(Component component, Consumer<T> update) {}

  private final Map<Object, Shows<?>> drawn = new HashMap<>();
  private final Map<Object, Part<?>> wanted = new LinkedHashMap<>();
  private final Live<Object> live;

  Keyed(String style) {
    live =
        new Live<>(
            style,
            key -> {
              Shows<?> shows = Objects.requireNonNull(wanted.get(key)).draw().get();
              drawn.put(key, shows);
              return shows.component();
            });
    add(live);
  }

  void show(List<Part<?>> parts) {
    wanted.clear();
    parts.forEach(part -> wanted.put(part.key(), part));
    drawn.keySet().retainAll(wanted.keySet());
    live.showAll(List.copyOf(wanted.keySet()));
    parts.forEach(this::update);
    setVisible(!parts.isEmpty());
  }

  /** Those that it has keep their order, and new ones follow them. */
  void showInArrivalOrder(List<Part<?>> parts) {
    List<Object> known = List.copyOf(wanted.keySet());
    show(
        parts.stream()
            .sorted(
                Comparator.comparingInt(
                    part -> known.contains(part.key()) ? known.indexOf(part.key()) : known.size()))
            .toList());
  }

  @SuppressWarnings("unchecked") // A key is always drawn for values of one type.
  <T> void update(Part<T> part) {
    Shows<T> shows = (Shows<T>) drawn.get(part.key());
    if (shows != null) {
      shows.update().accept(part.value());
    }
  }
}
