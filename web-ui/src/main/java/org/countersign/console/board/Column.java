package org.countersign.console.board;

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
import org.countersign.core.task.TaskPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** The newest tasks in some states, and older ones on request. */
final class Column extends Section {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;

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

  /** Reads one page of the column's tasks. */
  interface Source {
    TaskPage page(@Nullable String after, int limit);
  }

  private final Source source;
  private final Span count = Texts.span("count", "");
  private final Live<TaskCard> cards = new Live<>("stack tight", TaskCard::draw);
  private final Paragraph empty;
  private final Button older = new Button("Show older");
  private int pages = 1;

  Column(Kind kind, Source source) {
    this.source = source;
    empty = Texts.hint(kind.whenEmpty);
    older.addThemeVariants(ButtonVariant.LUMO_TERTIARY);
    older.addClickListener(click -> {
      pages++;
      refresh();
    });
    addClassNames("column", "stack", "tight", kind.name().toLowerCase(Locale.ROOT));
    getElement().setAttribute("aria-label", kind.title);
    add(Boxes.row(new H2(kind.title), count), cards, empty, older);
  }

  void refresh() {
    TaskPage page = source.page(null, PAGE_SIZE);
    List<TaskView> tasks = new ArrayList<>(page.tasks());
    for (int read = 1; read < pages && page.next() != null; read++) {
      page = source.page(page.next(), PAGE_SIZE);
      tasks.addAll(page.tasks());
    }
    cards.showAll(tasks.stream().map(TaskCard::of).toList());
    count.setText(tasks.size() + (page.next() == null ? "" : "+"));
    empty.setVisible(tasks.isEmpty());
    older.setVisible(page.next() != null);
  }

  boolean isEmpty() {
    return empty.isVisible();
  }
}
