package org.countersign.console.board;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Words;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;

/** The newest tasks in some states, and older ones on request. */
final class Column extends Section {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;
  private static final int MOST_RUNNING = 200;

  /** The board's columns, from left to right. */
  enum Kind {
    IN_PROGRESS("In progress", "No bot is at work."),
    NEEDS_YOU("Needs you", "Nothing is waiting for you."),
    DONE("Done", "Merged and cancelled tasks come here.");

    private final String title;
    private final String whenEmpty;

    Kind(String title, String whenEmpty) {
      this.title = title;
      this.whenEmpty = whenEmpty;
    }

    Set<TaskState> states() {
      return Arrays.stream(TaskState.values())
          .filter(state -> of(state) == this)
          .collect(Collectors.toSet());
    }

    private static Kind of(TaskState state) {
      return switch (state) {
        case QUEUED, RUNNING -> IN_PROGRESS;
        case READY, QUESTION, BLOCKED, LIMITED, HALTED -> NEEDS_YOU;
        case MERGED, CANCELLED -> DONE;
      };
    }
  }

  /** Reads at most so many of the newest tasks that match. */
  interface Source {
    List<TaskLine> newest(TaskFilter filter, int most);
  }

  private final Kind kind;
  private final Source source;
  private final Span count = Texts.span("count", "");
  private final Live<TaskLine> cards = new Live<>("stack tight", TaskCard::of);
  private final Paragraph empty = Texts.hint("");
  private final Button older = new Button(t("Show older"));
  private TaskFilter filter = TaskFilter.ALL;
  private int wanted = PAGE_SIZE;

  Column(Kind kind, Source source) {
    this.kind = kind;
    this.source = source;
    older.addThemeVariants(ButtonVariant.LUMO_TERTIARY);
    older.addClickListener(click -> {
      wanted += PAGE_SIZE;
      show(filter);
    });
    addClassNames("column", "stack", "tight", kind.name().toLowerCase(Locale.ROOT));
    getElement().setAttribute("aria-label", t(kind.title));
    add(Boxes.row(new H2(t(kind.title)), count), cards, empty, older);
  }

  void show(TaskFilter chosen) {
    if (!chosen.equals(filter)) {
      filter = chosen;
      wanted = PAGE_SIZE;
    }
    Set<TaskState> states =
        kind.states().stream()
            .filter(state -> chosen.states().isEmpty() || chosen.states().contains(state))
            .collect(Collectors.toSet());
    List<TaskLine> tasks = new ArrayList<>(held(chosen));
    if (!states.isEmpty()) {
      source.newest(chosen.in(states), wanted + 1).stream()
          .filter(task -> !task.callWaits())
          .forEach(tasks::add);
    }
    int shown = Math.min(tasks.size(), wanted);
    cards.showAll(tasks.subList(0, shown));
    older.setVisible(tasks.size() > shown);
    count.setText(Words.number(shown) + (older.isVisible() ? "+" : ""));
    empty.setText(chosen.equals(TaskFilter.ALL) ? t(kind.whenEmpty) : t("No task matches."));
    empty.setVisible(tasks.isEmpty());
  }

  /** These are running, and yet they wait for a person. */
  private List<TaskLine> held(TaskFilter chosen) {
    boolean shown =
        kind == Kind.NEEDS_YOU
            && (chosen.states().isEmpty() || chosen.states().contains(TaskState.RUNNING));
    return shown
        ? source.newest(chosen.in(Set.of(TaskState.RUNNING)), MOST_RUNNING).stream()
            .filter(TaskLine::callWaits)
            .toList()
        : List.of();
  }

  boolean isEmpty() {
    return empty.isVisible();
  }
}
