package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.core.request.Deed;

/** Tells who did something and when, with the way to its ledger entry. */
public final class Deeds {
  private Deeds() {}

  /** {@code done} is a participle, such as "Approved". */
  public static Div of(String team, String done, Deed deed) {
    Div told =
        Boxes.div(
            "deed",
            Boxes.div(
                "facts",
                Texts.span("who", t("%s by %s", done, deed.by())),
                Times.of(deed.at()),
                new Span(
                    new Anchor(Links.entry(team, deed.entry()), t("entry %s", deed.entry())))));
    if (!deed.text().isEmpty()) {
      told.add(Texts.prose(deed.text()));
    }
    return told;
  }
}
