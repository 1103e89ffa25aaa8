package org.countersign.console.page;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.core.Named;
import org.countersign.core.task.TaskState;

/** What a colour means. It always comes with words. */
public enum Tone implements Named {
  PLAIN,
  BUSY,
  GOOD,
  WARNING,
  BAD,
  DONE;

  public static Tone of(TaskState state) {
    return switch (state) {
      case QUEUED, CANCELLED -> PLAIN;
      case RUNNING -> BUSY;
      case READY -> GOOD;
      case QUESTION, LIMITED -> WARNING;
      case BLOCKED, HALTED -> BAD;
      case MERGED -> DONE;
    };
  }

  public static Span badge(TaskState state) {
    return of(state).badge(Texts.label(state));
  }

  public Span badge(String text) {
    return Texts.span("badge " + word(), told(text));
  }

  /** A box that stands out from the page. */
  public Div notice(String title, Component... content) {
    Div notice = Boxes.div("notice " + word(), Texts.span("notice-title", told(title)));
    notice.add(content);
    return notice;
  }
}
