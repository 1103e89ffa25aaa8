package org.countersign.console.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.dom.Element;
import com.vaadin.flow.internal.StateNode;
import com.vaadin.flow.internal.change.ListAddChange;
import com.vaadin.flow.internal.change.ListClearChange;
import com.vaadin.flow.internal.change.ListRemoveChange;
import com.vaadin.flow.internal.nodefeature.ElementChildrenList;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Replays what Vaadin would send to the browser, which is not always what the server holds. */
class LiveOrderTest {

  private final UI ui = new UI();
  private final Live<String> live = new Live<>("rows", Span::new);
  private final List<String> inBrowser = new ArrayList<>();

  @Test
  void twoUpdatesInOneAnswerKeepTheOrder() {
    ui.add(live);
    Random random = new Random(7);
    List<String> values = List.of();
    for (int answer = 0; answer < 2000; answer++) {
      for (int update = random.nextInt(2); update < 2; update++) {
        values =
            IntStream.range(0, 8)
                .filter(i -> i == 4 || random.nextBoolean())
                .mapToObj(Integer::toString)
                .toList();
        live.showAll(values);
      }
      answer();
      assertThat(inBrowser).as("after answer %d", answer).isEqualTo(values);
    }
  }

  private void answer() {
    ui.getInternals()
        .getStateTree()
        .collectChanges(change -> {
          if (!change.getNode().equals(live.getElement().getNode())) {
            return;
          }
          switch (change) {
            case ListAddChange<?> add when add.getFeature() == ElementChildrenList.class ->
                inBrowser.addAll(
                    add.getIndex(),
                    add.getNewItems().stream()
                        .map(node -> Element.get((StateNode) node).getText())
                        .toList());
            case ListRemoveChange<?> remove when remove.getFeature() == ElementChildrenList.class ->
                inBrowser.remove(remove.getIndex());
            case ListClearChange<?> clear when clear.getFeature() == ElementChildrenList.class ->
                inBrowser.clear();
            default -> {}
          }
        });
  }
}
