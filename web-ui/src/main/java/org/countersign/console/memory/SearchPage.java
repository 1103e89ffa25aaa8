package org.countersign.console.memory;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.QueryParameters;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.countersign.app.memory.Memory;
import org.countersign.app.team.Teams;
import org.countersign.console.ledger.SearchForm;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.memory.Hit;
import org.countersign.core.memory.Item;

/** Searches a team's memory. The search is in the address, so that it can be passed on. */
@Dependent
@Route(value = "teams/:team/search", layout = Frame.class)
public final class SearchPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE = 20;

  private final Memory memory;
  private final Teams teams;

  @Inject
  SearchPage(Memory memory, Teams teams) {
    this.memory = memory;
    this.teams = teams;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    String team = teams.get(SignedIn.caller(), parameter(event, "team")).name();
    QueryParameters query = event.getLocation().getQueryParameters();
    UnaryOperator<String> typed = name -> query.getSingleParameter(name).orElse("");
    Map<String, String> kinds = new LinkedHashMap<>(Map.of("", t("Everything")));
    Stream.of(Item.Kind.values()).forEach(kind -> kinds.put(kind.word(), Hits.label(kind)));
    SearchForm form =
        new SearchForm(Links.search(team), typed)
            .box("words", t("Words"), "search", "")
            .choice("kind", t("Kind"), kinds);
    form.addClassName("short");
    Problem problem = new Problem();
    add(
        Boxes.heading(
            "Search", "The team's knowledge, decisions, tasks, and the receipts of finished ones."),
        form,
        problem);
    if (typed.apply("words").isBlank()) {
      add(
          Texts.hint(
              "A result has all of your words, in any of their forms. End a word with * to match its beginning."));
    } else {
      int skip =
          typed.apply("skip").matches("[0-9]{1,4}") ? Integer.parseInt(typed.apply("skip")) : 0;
      problem.attempt(() -> add(results(team, typed.apply("words"), typed.apply("kind"), skip)));
    }
    return t("Search · %s", team);
  }

  private Component results(String team, String words, String kind, int skip) {
    Hit.Found found = memory.search(SignedIn.caller(), team, words, kind, skip, PAGE);
    if (found.hits().isEmpty()) {
      return Boxes.empty("Nothing has all of these words", "Ask for less, or check the spelling.");
    }
    Div foot =
        Boxes.div(
            "row spread",
            Texts.span(
                "hint",
                t(
                    "%s to %s of %s",
                    skip + 1, skip + found.hits().size(), Words.number(found.total()))));
    if (skip + PAGE < found.total() && skip + PAGE <= Memory.FURTHEST) {
      Anchor more =
          Links.button(
              SearchForm.address(
                  Links.search(team),
                  Map.of("words", words, "kind", kind, "skip", Integer.toString(skip + PAGE))),
              "More results");
      more.addClassName("quiet");
      foot.add(more);
    }
    return Boxes.panel("Results", Hits.list(team, found.hits(), true), foot);
  }
}
