package org.countersign.console.page;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import org.countersign.core.authority.Authority;
import org.countersign.core.request.Deed;
import org.countersign.core.request.HaltView;

/** Stands above each page of a team while the team has an open halt. */
final class HaltBanner extends Div {
  private static final long serialVersionUID = 1L;
  private static final int LISTED = 3;

  private final Live<List<HaltView>> open = new Live<>("halt-banner", HaltBanner::draw);

  HaltBanner() {
    getElement().setAttribute("role", "alert");
    add(open);
  }

  void show(List<HaltView> halts) {
    open.show(halts.isEmpty() ? null : halts);
  }

  /** A person's words stay as they are. */
  private static String reason(Deed raised) {
    return raised.by().equals(Authority.SERVER) ? told(raised.text()) : raised.text();
  }

  private static Component draw(List<HaltView> halts) {
    Div lines = Boxes.div("halt-lines");
    for (HaltView halt : halts.subList(0, Math.min(halts.size(), LISTED))) {
      lines.add(
          Boxes.div(
              "clamp",
              Texts.span(
                  "strong", t("%s is halted.", HaltTarget.of(halt).label(halt.team())) + " "),
              Texts.span(
                  "why",
                  halt.raised().by() + ": " + reason(halt.raised()).replaceAll("\\s+", " "))));
    }
    return new Div(
        lines,
        new Anchor(
            Links.halts(halts.getFirst().team()),
            halts.size() == 1 ? t("See the halt") : t("See all %s halts", halts.size())));
  }
}
