package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H2;
import java.util.Comparator;
import java.util.UUID;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.Named;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.ChatView;
import org.countersign.core.task.TaskState;

/** Beside the chat: the person's tasks that are under way, and their other conversations. */
final class ChatSide extends Div {
  private static final long serialVersionUID = 1L;

  private record Topic(UUID id, String title, boolean current) {}

  private final Anchor fresh;
  private final Live<Card> tasks;
  private final Live<Topic> topics;
  private final Div underWay;
  private final Div earlier;

  ChatSide(String team) {
    fresh = Links.button(Links.lead(team) + "?chat=new", "New conversation");
    fresh.addClassName("quiet");
    tasks =
        new Live<>(
            "side-list",
            card ->
                new Anchor(
                    Links.task(team, card.id()),
                    Boxes.div(
                        "row spread",
                        Texts.span("task-id", card.id()),
                        Tone.badge(Named.parse(TaskState.class, card.state()).orElseThrow())),
                    Texts.span("clamp", card.title().replaceAll("\\s+", " "))));
    topics =
        new Live<>(
            "side-list",
            topic -> {
              Anchor link =
                  new Anchor(
                      Links.lead(team) + "?chat=" + topic.id(),
                      Texts.span("clamp", topic.title().isEmpty() ? "…" : topic.title()));
              link.getElement().setAttribute("aria-current", Boolean.toString(topic.current()));
              return link;
            });
    underWay = new Div(new H2(t("Under way")), tasks);
    earlier = new Div(new H2(t("Conversations")), topics);
    addClassNames("chat-side", "stack");
    add(fresh, underWay, earlier);
  }

  void show(ChatView chat) {
    fresh.setVisible(!chat.turns().isEmpty());
    tasks.showAll(
        chat.cards().stream()
            .filter(Card::isUnderWay)
            .sorted(Comparator.comparing(Card::id))
            .toList());
    topics.showAll(
        chat.conversations().stream()
            .map(each -> new Topic(each.id(), each.title(), each.id().equals(chat.conversation())))
            .toList());
    underWay.setVisible(tasks.isVisible());
    earlier.setVisible(topics.isVisible());
  }
}
