package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Draws values, and later touches only those that have changed. So an update leaves typing, focus,
 * selection and scroll position alone.
 */
public final class Live<T> extends Div {
  private static final long serialVersionUID = 1L;

  private final Function<T, Component> draw;
  private final List<T> shown = new ArrayList<>();

  public Live(String style, Function<T, Component> draw) {
    this.draw = draw;
    setClassName(style);
    setVisible(false);
  }

  /** Shows one value, or nothing. */
  public void show(@Nullable T value) {
    showAll(value == null ? List.of() : List.of(value));
  }

  public void showAll(List<T> values) {
    for (int at = 0; at < values.size(); at++) {
      T value = values.get(at);
      int ahead = shown.subList(at, shown.size()).indexOf(value);
      if (ahead < 0) {
        addComponentAtIndex(at, draw.apply(value));
        shown.add(at, value);
      }
      for (; ahead > 0; ahead--) {
        drop(at);
      }
    }
    while (shown.size() > values.size()) {
      drop(values.size());
    }
    setVisible(!values.isEmpty());
  }

  private void drop(int at) {
    shown.remove(at);
    getElement().removeChild(at);
  }
}
