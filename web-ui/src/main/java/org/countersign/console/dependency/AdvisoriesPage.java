package org.countersign.console.dependency;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.dependency.AdvisoryViews;
import org.countersign.app.dependency.Inventories;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.dependency.AdvisoryList;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.jspecify.annotations.Nullable;

/** Which of a person's repositories each advisory touches. */
@Dependent
@Route(value = Links.ADVISORIES, layout = Frame.class)
public final class AdvisoriesPage extends Page {
  private static final long serialVersionUID = 1L;

  private final AdvisoryViews views;
  private final Inventories inventories;
  private List<Object> shownFor = List.of();

  @Inject
  AdvisoriesPage(AdvisoryViews views, Inventories inventories) {
    this.views = views;
    this.inventories = inventories;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    shownFor = List.of();
    Div off =
        Boxes.empty(
            t("Threat intelligence is off"),
            t(
                "Once an admin turns it on, this page lists the advisories that touch your repositories."),
            Links.button(Links.THREATS, t("Threat feeds")));
    Live<String> stale =
        new Live<>(
            "stack",
            why -> Tone.WARNING.notice(t("Advisories may be missing"), Texts.prose(told(why))));
    TextField search = new TextField(t("Advisory, CVE or package"));
    search.setWidthFull();
    search.setMaxWidth("28rem");
    search.setClearButtonVisible(true);
    search.setValueChangeMode(ValueChangeMode.LAZY);
    search.addValueChangeListener(_ -> refresh());
    Live<AdvisoryList.Touching> advisories = new Live<>("rows advisories", AdvisoryRows::advisory);
    Live<String> remark = new Live<>("stack", Texts::hint);
    Live<InventoryLine> repositories = new Live<>("rows", AdvisoryRows::repository);
    Problem problem = new Problem();
    Button read =
        new Button(
            t("Read them now"),
            _ ->
                problem.attempt(() -> {
                  inventories.request(caller);
                  refresh();
                }));
    Div on =
        Boxes.stack(
            stale,
            Boxes.panel(t("Newest first"), Boxes.row(search), advisories, remark),
            Boxes.panel(
                t("Repositories"),
                Boxes.div(
                    "row spread",
                    Texts.hint(t("Each branch's tip is read every 15 minutes.")),
                    read),
                problem,
                repositories));
    keepFresh(() -> {
      // Matching every dependency is too dear to do each second.
      List<Object> now = List.of(views.repositories(caller), search.getValue());
      if (!now.equals(shownFor)) {
        AdvisoryList list = views.list(caller, "", search.getValue());
        shownFor = now;
        off.setVisible(!list.on());
        on.setVisible(list.on());
        stale.show(list.problem());
        advisories.showAll(list.advisories());
        remark.show(remark(list, search.getValue()));
        repositories.showAll(list.repositories());
      }
    });
    add(
        Boxes.heading(
            t("Advisories"),
            t("Known vulnerabilities and malware in what your teams' repositories depend on.")),
        off,
        on);
    return t("Advisories");
  }

  private static @Nullable String remark(AdvisoryList list, String search) {
    if (list.advisories().isEmpty()) {
      return search.isBlank()
          ? t("No advisory touches what has been read.")
          : t("No such advisory touches what has been read.");
    }
    return list.omitted() == 0
        ? null
        : t(
            "Older advisories that are left out: %s. Search to find one.",
            Words.number(list.omitted()));
  }
}
