package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Nav;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.countersign.console.page.Links;

/** The parts of a team's settings. */
enum Tab {
  GENERAL(""),
  REPOSITORIES("/repositories"),
  ISSUES("/issues"),
  PROVIDERS("/providers"),
  CONNECTORS("/connectors"),
  BOTS("/bots"),
  FLOWS("/flows"),
  PACK("/pack"),
  SECRETS("/secrets"),
  POLICY("/policy"),
  CONSTITUTION("/constitution"),
  BUDGETS("/budgets"),
  FILE("/file"),
  IMPORT("/import");

  private final String path;

  Tab(String path) {
    this.path = path;
  }

  String address(String team) {
    return Links.settings(team) + path;
  }

  /** The form of one entry, or without a name that of a new one. */
  String form(String team, String name) {
    return address(team)
        + "/edit"
        + (name.isEmpty() ? "" : "?name=" + URLEncoder.encode(name, StandardCharsets.UTF_8));
  }

  String title() {
    return switch (this) {
      case GENERAL -> t("General");
      case REPOSITORIES -> t("Repositories");
      case ISSUES -> t("Issues");
      case PROVIDERS -> t("Providers");
      case CONNECTORS -> t("Connectors");
      case BOTS -> t("Bots");
      case FLOWS -> t("Flows");
      case PACK -> t("Pack");
      case SECRETS -> t("Secrets");
      case POLICY -> t("Policy");
      case CONSTITUTION -> t("Constitution");
      case BUDGETS -> t("Budgets");
      case FILE -> t("Team file");
      case IMPORT -> t("Import");
    };
  }

  Nav bar(String team) {
    Nav bar = new Nav();
    bar.addClassName("settings-tabs");
    bar.setAriaLabel(t("Settings"));
    for (Tab tab : values()) {
      Anchor link = new Anchor(tab.address(team), tab.title());
      if (tab == this) {
        link.getElement().setAttribute("aria-current", "page");
      }
      bar.add(link);
    }
    return bar;
  }
}
