package org.countersign.console.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LiveTest {
  private final Live<String> live = new Live<>("list", Span::new);

  @Test
  void keepsTheComponentsOfValuesThatStay() {
    live.showAll(List.of("b", "c", "d"));
    List<Component> before = live.getChildren().toList();

    live.showAll(List.of("a", "b", "d", "e"));

    assertThat(live.getChildren().toList().subList(1, 3))
        .containsExactly(before.get(0), before.get(2));
  }

  @Test
  void showsExactlyTheValuesGivenWhateverCameBefore() {
    Random random = new Random(1);
    for (int round = 0; round < 1000; round++) {
      List<String> values =
          random.ints(random.nextInt(7), 0, 5).mapToObj(Integer::toString).toList();

      live.showAll(values);

      assertThat(live.getElement().getTextRecursively()).isEqualTo(String.join("", values));
      assertThat(live.isVisible()).isEqualTo(!values.isEmpty());
    }
  }
}
