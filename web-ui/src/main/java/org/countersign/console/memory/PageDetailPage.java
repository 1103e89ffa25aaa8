package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.file.Markdown;
import org.countersign.app.memory.Memory;
import org.countersign.app.memory.Pages;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.quarantine.Compose;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.request.Deed;

/** One knowledge page, with what is linked to it and its history. */
@Dependent
@Route(value = "teams/:team/knowledge/:page", layout = Frame.class)
public final class PageDetailPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Pages pages;
  private final Memory memory;
  private final Roles roles;
  private final Compose compose;

  @Inject
  PageDetailPage(Pages pages, Memory memory, Roles roles, Compose compose) {
    this.compose = compose;
    this.pages = pages;
    this.memory = memory;
    this.roles = roles;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Integer version =
        event
            .getLocation()
            .getQueryParameters()
            .getSingleParameter("version")
            .filter(typed -> typed.matches("[0-9]{1,9}"))
            .map(Integer::valueOf)
            .orElse(null);
    PageView opened =
        pages.get(caller, parameter(event, "team"), parameter(event, "page"), version);
    String team = opened.team();
    boolean writes = roles.of(caller).maySubmitTo(team);
    Live<PageView> shown = new Live<>("stack", page -> draw(caller, page, writes));
    Live<Hit.Links> links = new Live<>("stack", each -> LinkedPanel.content(team, each));
    Live<PageView.Version> history = new Live<>("rows", each -> draw(opened, each));
    add(shown, Boxes.panel("Linked in the team's memory", links), Boxes.panel("History", history));
    keepUp(() -> {
      PageView page = pages.get(caller, team, opened.id(), version);
      shown.show(page);
      links.show(memory.links(caller, team, page.id()));
      history.showAll(page.history());
    });
    return opened.id() + " · " + team;
  }

  private Component draw(Caller caller, PageView page, boolean writes) {
    PageText content = page.content();
    Div facts =
        Boxes.div(
            "facts", Texts.span("task-id", page.id()), new Span(t("Version %s", page.version())));
    Div top =
        Boxes.div(
            "row spread",
            Boxes.div(
                "heading",
                new H1(content == null ? page.id() : Texts.line(content.title())),
                facts));
    Div all = Boxes.stack(top);
    boolean current = page.version() == page.current();
    if (writes) {
      Button retire = new Button(t("Retire"), _ -> confirmRetirement(caller, page));
      retire.setVisible(current && !page.retired());
      Button edit =
          Boxes.primary(current ? "Edit" : "Edit from this version", () -> edit(caller, page));
      edit.setVisible(page.peer() == null);
      Div actions = Boxes.row(retire, edit);
      if (content != null && current && !page.retired() && page.peer() == null) {
        actions.addComponentAtIndex(1, compose.ofPage(page.team(), page.id(), content.dataClass()));
      }
      top.add(actions);
    }
    if (page.peer() != null) {
      all.add(
          Tone.WARNING.notice(
              t("From the peer %s", page.peer()),
              Texts.prose(
                  t(
                      "These are another organisation's words. They bind nobody here, and bots are given them as data."))));
    }
    if (!current) {
      all.add(
          Tone.WARNING.notice(
              "This is not the current version",
              new Anchor(Links.page(page.team(), page.id()), t("Version %s", page.current()))));
    } else if (page.retired()) {
      all.add(
          Tone.WARNING.notice(
              "Retired",
              Texts.prose(
                  t("No search finds it, and no bot is given it. Saving it brings it back."))));
    }
    if (content == null) {
      all.add(Texts.hint("The text of this version has been erased."));
    } else {
      facts.add(new Span(Texts.label(content.dataClass())));
      content.paths().forEach(path -> facts.add(Texts.code(path)));
      // A peer's text stays as it was read in quarantine: no markup, and no link.
      all.add(
          Boxes.div(
              "panel",
              page.peer() == null ? document(content.text()) : Texts.prose(content.text())));
    }
    return all;
  }

  /** Only {@link Markdown}'s own markup is set as HTML. */
  private static Component document(String text) {
    Div document = Boxes.div("document");
    Markdown.html(Texts.lines(text))
        .ifPresentOrElse(
            html -> document.getElement().setProperty("innerHTML", html),
            () -> document.add(Texts.prose(text)));
    return document;
  }

  private static Component draw(PageView page, PageView.Version version) {
    String done =
        switch (version.change()) {
          case SAVED -> t("Saved");
          case MERGED -> t("Saved and joined with other edits");
          case COLLIDED -> t("Set aside after a collision");
          case CONFIRMED -> t("Confirmed");
          case RETIRED -> t("Retired");
          case RECEIVED -> t("Applied");
        };
    return Boxes.div(
        "row spread",
        new Anchor(
            Links.page(page.team(), page.id()) + "?version=" + version.version(),
            t("Version %s", version.version())),
        Deeds.of(page.team(), done, new Deed(version.by(), version.at(), version.entry(), "")));
  }

  private void edit(Caller caller, PageView page) {
    PageEditor editor = new PageEditor(page.content(), page.current());
    if (page.version() != page.current()) {
      editor.join(page, pages.get(caller, page.team(), page.id(), page.current()));
    }
    editor.open(
        "Edit the page",
        "Save",
        edit -> {
          try {
            pages.save(caller, page.team(), page.id(), edit);
          } catch (Refusal refusal) {
            if (!refusal.code().equals(Pages.COLLIDED)) {
              throw refusal;
            }
            PageView own = pages.lastCollision(caller, page.team(), page.id());
            editor.join(own, pages.get(caller, page.team(), page.id(), own.current()));
            throw Refusal.refused(
                refusal.code(),
                refusal.reason(),
                "The text now shows both. Check title and paths too, and save again.");
          }
          refresh();
          UI.getCurrent().navigate(Links.page(page.team(), page.id()));
        });
  }

  private void confirmRetirement(Caller caller, PageView page) {
    new Confirmation(
            t("Retire %s?", page.id()),
            "Retire",
            () -> {
              pages.retire(caller, page.team(), page.id());
              refresh();
            },
            Texts.prose(t("No search finds it, and no bot is given it. Saving it brings it back.")))
        .open();
  }
}
