package org.countersign.console.diff;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A long list that reaches the browser a portion at a time, and says how much is left. */
final class Portions<T> extends Div {
  private static final long serialVersionUID = 1L;

  private final List<T> items;
  private final int size;
  private final IntFunction<String> left;
  private final Function<T, Component> draw;
  private final Button more = new Button();
  private int shown;

  Portions(List<T> items, int size, IntFunction<String> left, Function<T, Component> draw) {
    this.items = items;
    this.size = size;
    this.left = left;
    this.draw = draw;
    more.addClassName("more");
    more.addClickListener(click -> showMore());
    add(more);
    showMore();
  }

  private void showMore() {
    for (int end = Math.min(shown + size, items.size()); shown < end; shown++) {
      addComponentAtIndex(shown, draw.apply(items.get(shown)));
    }
    more.setText(left.apply(items.size() - shown));
    more.setVisible(shown < items.size());
  }
}
