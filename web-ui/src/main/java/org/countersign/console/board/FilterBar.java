package org.countersign.console.board;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.HasValue;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.QueryParameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.console.page.Texts;
import org.countersign.core.Named;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskState;

/** The board's search and filters. The page's address has them, so that a view can be passed on. */
final class FilterBar extends Div {
  private static final long serialVersionUID = 1L;
  private static final String ANY = "*";
  private static final String MINE = "mine";

  private final TextField search = new TextField();
  private final Select<String> state;
  private final Select<String> repository;
  private final Select<String> submitter;

  FilterBar(List<String> repositories, QueryParameters asked, Consumer<FilterBar> changed) {
    search.setAriaLabel(t("Search the briefs"));
    search.setPlaceholder(t("Search the briefs"));
    search.setMaxLength(TaskFilter.LONGEST_TEXT);
    search.setClearButtonVisible(true);
    search.setValueChangeMode(ValueChangeMode.LAZY);
    asked
        .getSingleParameter("search")
        .filter(text -> text.length() <= TaskFilter.LONGEST_TEXT)
        .ifPresent(search::setValue);
    state =
        choice(
            t("State"),
            t("Any state"),
            Stream.of(TaskState.values()).map(TaskState::word).toList(),
            word -> Texts.label(Named.parse(TaskState.class, word).orElseThrow()),
            asked.getSingleParameter("state"));
    repository =
        choice(
            t("Repository"),
            t("Any repository"),
            repositories,
            Texts::line,
            asked.getSingleParameter("repository"));
    repository.setVisible(repositories.size() > 1);
    submitter =
        choice(
            t("Submitted by"),
            t("From anyone"),
            List.of(MINE),
            _ -> t("From me"),
            asked.getSingleParameter("from"));
    Stream.<HasValue<?, String>>of(search, state, repository, submitter)
        .forEach(field -> field.addValueChangeListener(_ -> changed.accept(this)));
    addClassName("filters");
    getElement().setAttribute("role", "search");
    add(search, state, repository, submitter);
  }

  TaskFilter filter() {
    return new TaskFilter(
        Named.parse(TaskState.class, state.getValue()).map(Set::of).orElse(Set.of()),
        search.getValue(),
        chosen(repository),
        !chosen(submitter).isEmpty());
  }

  /** The end of the page's address. */
  String query() {
    Map<String, String> parts =
        new TreeMap<>(
            Map.of(
                "search",
                search.getValue().strip(),
                "state",
                chosen(state),
                "repository",
                chosen(repository),
                "from",
                chosen(submitter)));
    parts.values().removeIf(String::isEmpty);
    return parts.isEmpty() ? "" : "?" + QueryParameters.simple(parts).getQueryString();
  }

  private static String chosen(Select<String> field) {
    return field.getValue().equals(ANY) ? "" : field.getValue();
  }

  private static Select<String> choice(
      String name,
      String any,
      List<String> values,
      Function<String, String> label,
      Optional<String> asked) {
    Select<String> field = new Select<>();
    field.setAriaLabel(name);
    field.setItemLabelGenerator(value -> value.equals(ANY) ? any : label.apply(value));
    field.setItems(Stream.concat(Stream.of(ANY), values.stream()).toList());
    field.setValue(asked.filter(values::contains).orElse(ANY));
    return field;
  }
}
