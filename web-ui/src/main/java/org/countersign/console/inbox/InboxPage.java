package org.countersign.console.inbox;

import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.countersign.app.authority.Inbox;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.request.InboxItem;

/** What waits for the person in all their teams, sorted by what is asked of them. */
@Dependent
@Route(value = Links.INBOX, layout = Frame.class)
public final class InboxPage extends Page {
  private static final long serialVersionUID = 1L;

  /** From top to bottom: what holds up other people comes first. */
  private enum Group {
    CALLS("Tool calls"),
    HALTS("Open halts"),
    FORKS("Forked ledgers"),
    REQUESTS("Requests"),
    DECISIONS("Decisions"),
    GOALS("Goals"),
    SCHEDULES("Schedule"),
    MAILBOXES("Mailboxes"),
    TASKS("Tasks"),
    ENVELOPES("From peers"),
    ISSUES("Drafts from issues"),
    MEMORY("Proposed to remember");

    private final String title;

    Group(String title) {
      this.title = title;
    }

    static Group of(InboxItem item) {
      return switch (item.need()) {
        case DECIDE_CALL -> CALLS;
        case DECIDE_GOAL -> GOALS;
        case CONFIRM_MEMORY -> MEMORY;
        case CONFIRM_DRAFT -> ISSUES;
        case APPLY_ENVELOPE, ANSWER_PEER -> ENVELOPES;
        case RETRACT_HALT -> HALTS;
        case SETTLE_FORK -> FORKS;
        case CHOOSE_OPTION -> DECISIONS;
        case SEE_SCHEDULE -> SCHEDULES;
        case RESUME_MAILBOX -> MAILBOXES;
        case DECIDE_REQUEST, VERIFY_CONDITION -> REQUESTS;
        case APPROVE_TASK, ANSWER_TASK, UNBLOCK_TASK -> TASKS;
      };
    }
  }

  private record Part(Group group, Live<InboxItem> items, Section panel) {}

  private final Inbox inbox;

  @Inject
  InboxPage(Inbox inbox) {
    this.inbox = inbox;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Live<String> problems = new Live<>("stack tight", InboxPage::problem);
    Div nothing =
        Boxes.empty(
            "Nothing waits for you",
            "Requests to decide, tasks to approve or to unblock, and halts that you can retract appear here.");
    add(
        Boxes.heading("Inbox", "All that waits for you, in all your teams, oldest first."),
        problems,
        nothing);
    List<Part> parts = new ArrayList<>();
    for (Group group : Group.values()) {
      Live<InboxItem> items = new Live<>("items", InboxPage::draw);
      parts.add(new Part(group, items, Boxes.panel(group.title, items)));
      add(parts.getLast().panel());
    }
    keepUp(() -> {
      Inbox.Waiting waiting = inbox.of(caller);
      problems.showAll(waiting.problems());
      nothing.setVisible(waiting.items().isEmpty() && waiting.problems().isEmpty());
      for (Part part : parts) {
        part.items()
            .showAll(
                waiting.items().stream().filter(item -> Group.of(item) == part.group()).toList());
        part.panel().setVisible(part.items().isVisible());
      }
    });
    return "Inbox";
  }

  public static Component problem(String text) {
    return Tone.BAD.notice("A team is left out", Texts.prose(told(text)));
  }

  public static Component draw(InboxItem item) {
    String address =
        switch (Group.of(item)) {
          case GOALS -> Links.goal(item.team(), item.id());
          case MEMORY -> Links.knowledge(item.team());
          case ENVELOPES ->
              item.need() == InboxItem.Need.ANSWER_PEER
                  ? Links.thread(item.team(), item.id())
                  : Links.envelope(item.team(), item.id());
          case ISSUES -> Links.settings(item.team()) + "/issues";
          case HALTS -> Links.halts(item.team());
          case FORKS -> Links.peer(item.team(), item.id());
          case SCHEDULES -> Links.schedule(item.team());
          case MAILBOXES -> FederationTab.OUTBOX.address(item.team());
          case REQUESTS -> Links.request(item.team(), item.id());
          case DECISIONS -> Links.decision(item.team(), item.id());
          case CALLS, TASKS -> Links.task(item.team(), item.id());
        };
    Span need =
        switch (item.need()) {
          case RETRACT_HALT, RESUME_MAILBOX, SETTLE_FORK -> Tone.BAD.badge("To look into");
          case DECIDE_REQUEST, DECIDE_GOAL, DECIDE_CALL, CHOOSE_OPTION, APPLY_ENVELOPE ->
              Tone.WARNING.badge("To decide");
          case CONFIRM_MEMORY, CONFIRM_DRAFT -> Tone.PLAIN.badge("To confirm");
          case VERIFY_CONDITION -> Tone.WARNING.badge("To verify");
          case SEE_SCHEDULE -> Tone.WARNING.badge("To look into");
          case APPROVE_TASK -> Tone.GOOD.badge("To approve");
          case ANSWER_TASK, ANSWER_PEER -> Tone.WARNING.badge("To answer");
          case UNBLOCK_TASK -> Tone.BAD.badge("To unblock");
        };
    Anchor link =
        Links.item(
            address,
            Set.of(
                        Group.TASKS,
                        Group.GOALS,
                        Group.CALLS,
                        Group.DECISIONS,
                        Group.SCHEDULES,
                        Group.ISSUES,
                        Group.MEMORY)
                    .contains(Group.of(item))
                ? item.title()
                : told(item.title()),
            need,
            Texts.span("task-id", item.id()),
            Texts.span("team", item.team()),
            Times.of(item.since()));
    if (item.note() != null) {
      link.add(Texts.span("hint item-note", told(item.note())));
    }
    return link;
  }
}
