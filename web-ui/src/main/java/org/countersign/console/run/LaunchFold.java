package org.countersign.console.run;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.function.Supplier;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;
import org.countersign.core.task.LaunchView;

/** What a run was started with. It is read only when opened. */
final class LaunchFold {
  private LaunchFold() {}

  static Component of(Supplier<LaunchView> read) {
    return Boxes.div("padded", new Fold(new Span(t("Prompt and arguments")), () -> content(read)));
  }

  private static Component content(Supplier<LaunchView> read) {
    LaunchView launch;
    try {
      launch = read.get();
    } catch (Refusal refusal) {
      return Boxes.div("padded", Texts.hint(refusal.getMessage()));
    }
    Div content =
        Boxes.div(
            "stack padded",
            Texts.hint("One argument on each line. Secrets are masked."),
            Texts.block(String.join("\n", launch.arguments())));
    if (!launch.prompt().isEmpty()) {
      content.add(Texts.block(launch.prompt()));
    }
    return content;
  }
}
