package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Nav;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;

/** The pages that share the navigation's item Federation. */
public enum FederationTab implements Named {
  PEERS,
  QUARANTINE,
  THREADS,
  OUTBOX;

  /** The first tab's path for a path at or below any tab, and any other path as it is. */
  static String firstOf(String path) {
    String tabs = Stream.of(values()).map(Named::word).collect(Collectors.joining("|"));
    return path.replaceFirst("^(teams/[^/]+)/(?:" + tabs + ")(?:/.*)?$", "$1/" + PEERS.word());
  }

  public String address(String team) {
    return Links.board(team) + "/" + word();
  }

  /** All tabs, with this one marked. */
  public Nav bar(String team) {
    Nav bar = new Nav();
    bar.addClassName("settings-tabs");
    bar.setAriaLabel(t("Federation"));
    for (FederationTab tab : values()) {
      Anchor link = new Anchor(tab.address(team), Texts.label(tab));
      if (tab == this) {
        link.getElement().setAttribute("aria-current", "page");
      }
      bar.add(link);
    }
    return bar;
  }
}
