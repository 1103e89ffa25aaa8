package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Nav;
import com.vaadin.flow.component.html.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Rights;
import org.jspecify.annotations.Nullable;

/** The pages that a person can open, in groups. A new page gets its line in {@link #list}. */
final class Navigation extends Nav {
  private static final long serialVersionUID = 1L;

  private final Component teamChoice;
  private final Span waiting = Texts.span("waiting", "");
  private final List<Anchor> links = new ArrayList<>();
  private List<Object> listedFor = List.of();
  private Div group = new Div();

  Navigation(Component teamChoice) {
    this.teamChoice = teamChoice;
    setAriaLabel(t("Pages"));
    waiting.setVisible(false);
  }

  private void list(Rights rights, @Nullable String team, boolean keepsFiles) {
    group("");
    link(t("Overview"), Links.OVERVIEW);
    link(t("Inbox"), Links.INBOX).add(waiting);

    if (team != null) {
      group("");
      group.add(teamChoice);
      link(t("Lead chat"), Links.lead(team));
      link(t("Board"), Links.board(team));
      if (rights.maySubmitTo(team)) {
        link(t("New brief"), Links.newBrief(team));
      }
      if (keepsFiles) {
        link(t("Files"), Links.files(team));
      }
      link(t("Goals"), Links.goals(team));
      link(t("Schedule"), Links.schedule(team));

      group(t("Memory"));
      link(t("Search"), Links.search(team));
      link(t("Knowledge"), Links.knowledge(team));
      link(t("Decisions"), Links.decisions(team));

      group(t("Oversight"));
      link(t("Requests"), Links.requests(team));
      link(t("Halts"), Links.halts(team));
      link(t("Exemptions"), Links.exemptions(team));
      link(t("Spend"), Links.spend(team));
      link(t("Ledger"), Links.ledger(team));

      group(t("Team setup"));
      link(t("Roster"), Links.roster(team));
      link(t("Sandboxes"), Links.sandboxes(team));
      link(t("Federation"), Links.peers(team));
      link(t("Settings"), Links.settings(team));
    }

    group(t("Organisation"));
    link(t("Advisories"), Links.ADVISORIES);
    link(t("People"), Links.PEOPLE);
    if (rights.has(OrganisationRole.ADMIN) || rights.has(OrganisationRole.AUDITOR)) {
      link(t("Read record"), Links.READS);
      link(t("Retention"), Links.RETENTION);
    }
    link(t("Threat feeds"), Links.THREATS);
    link(t("Teams"), Links.TEAMS);
    if (rights.has(OrganisationRole.OPERATOR)) {
      link(t("Organisations"), Links.ORGANISATIONS);
      link(t("Operations"), Links.OPERATIONS);
    }

    group(t("Your account"));
    link(t("Tokens"), Links.TOKENS);
    link(t("Notifications"), Links.NOTIFICATIONS);
    link(t("Personal data"), Links.PERSONAL_DATA);
  }

  /** Marks the page at this path, or else the nearest above it. */
  void show(Rights rights, @Nullable String team, boolean keepsFiles, String path) {
    List<Object> wanted = List.of(rights, String.valueOf(team), keepsFiles);
    if (!wanted.equals(listedFor)) {
      listedFor = wanted;
      removeAll();
      links.clear();
      list(rights, team, keepsFiles);
    }
    String here = (path.isEmpty() ? Links.OVERVIEW : FederationTab.firstOf(path)) + "/";
    links.forEach(link -> link.getElement().removeAttribute("aria-current"));
    links.stream()
        .filter(link ->
            here.regionMatches(true, 0, link.getHref() + "/", 0, link.getHref().length() + 1))
        .max(Comparator.comparingInt(link -> link.getHref().length()))
        .ifPresent(link -> link.getElement().setAttribute("aria-current", "page"));
  }

  void showWaiting(int count, boolean more) {
    waiting.setText(Words.number(count) + (more ? "+" : ""));
    waiting.setVisible(count > 0);
  }

  private void group(String title) {
    group = Boxes.div("nav-group");
    if (!title.isEmpty()) {
      group.add(Texts.span("nav-title", title));
      group.getElement().setAttribute("role", "group").setAttribute("aria-label", title);
    }
    add(group);
  }

  private Anchor link(String label, String address) {
    Anchor link = new Anchor(address, label);
    links.add(link);
    group.add(link);
    return link;
  }
}
