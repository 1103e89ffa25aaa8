package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Draws values, and later touches only those that have changed. So an update leaves typing, focus,
 * selection and scroll position alone.
 */
public final class Live<T> extends Div {
  private static final long serialVersionUID = 1L;

  private static final int UPDATES_OF_GRACE = 5;

  private final Function<T, Component> draw;
  private final List<T> shown = new ArrayList<>();
  private final Deque<Retired> retired = new ArrayDeque<>();
  private long updates;

  /** Off the page since this update. */
  private record Retired(Element element, long since) {}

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
    updates++;
    while (!retired.isEmpty() && updates - retired.getFirst().since() > UPDATES_OF_GRACE) {
      getElement().removeVirtualChild(retired.removeFirst().element());
    }
    // Last first, and before anything is added: Vaadin misplaces what was put ahead of a child that
    // comes and goes within one answer.
    for (int at = shown.size() - 1; at >= 0; at--) {
      if (!values.contains(shown.get(at))) {
        drop(at);
      }
    }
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

  /** A click on it may be on its way, which Vaadin would drop if the element were detached. */
  private void drop(int at) {
    shown.remove(at);
    Element element = getElement().getChild(at);
    element.removeFromParent();
    getElement().appendVirtualChild(element);
    retired.add(new Retired(element, updates));
  }
}
