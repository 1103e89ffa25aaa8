package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.dependency.JavaScript;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import com.vaadin.flow.shared.Registration;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.chat.Chats;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.countersign.core.task.LogPage;
import org.jspecify.annotations.Nullable;

/**
 * The person's chat with the lead. What is settled stands in its place, and what is live at the
 * end.
 */
@Dependent
@Route(value = "teams/:team/lead", layout = Frame.class)
@JavaScript("context://scripts/chat.js")
public final class LeadPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final String NEW = "new";
  private static final int STREAMING_MILLIS = 300;

  private final Chats chats;
  private final Roles roles;
  private final CardDesk cards;

  private Runnable stream = () -> {};
  private @Nullable UUID conversation;

  @Inject
  LeadPage(Chats chats, Roles roles, CardDesk cards) {
    this.chats = chats;
    this.roles = roles;
    this.cards = cards;
    addClassName("chat");
    addAttachListener(attach -> {
      UI ui = attach.getUI();
      Registration polling = ui.addPollListener(_ -> stream.run());
      addDetachListener(detach -> {
        polling.remove();
        ui.setPollInterval(Frame.POLL_MILLIS);
        detach.unregisterListener();
      });
    });
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String asked = event.getLocation().getQueryParameters().getSingleParameter("chat").orElse("");
    stream = () -> {};
    ChatView opened =
        asked.equals(NEW)
            ? chats.blank(caller, parameter(event, "team"))
            : chats.get(caller, parameter(event, "team"), idIn(asked));
    String team = opened.team();
    conversation = opened.conversation();
    boolean writes = roles.of(caller).maySubmitTo(team);
    CardDesk.Seat seat = new CardDesk.Seat(caller, team, this::refreshAll);

    Composer composer =
        new Composer(
            (message, falseAlarm) -> say(seat, message, falseAlarm),
            () -> {
              chats.stop(caller, team);
              refresh();
            });
    Keyed thread = new Keyed("stack");
    thread.getElement().setAttribute("role", "log").setAttribute("aria-label", t("Conversation"));
    Keyed live = new Keyed("stack");
    Div greeting = ChatParts.greeting(composer::begin);
    Div noLead = ChatParts.noLead(team, roles.of(caller).in(team).contains(TeamRole.ADMIN));
    Div reader = Tone.PLAIN.notice("Only the team's members and leads can write to the lead.");
    ChatSide side = new ChatSide(team);
    Div talk =
        Boxes.div(
            "talk",
            Boxes.heading(
                "Lead chat",
                "Say what you want. The lead drafts the work, and brings back what needs you."),
            noLead,
            reader,
            greeting,
            thread,
            live,
            composer);
    add(Boxes.div("chat-layout", talk, side));
    talk.getElement().executeJs("window.followChat(this)");

    keepUp(() -> {
      ChatView chat =
          conversation == null ? chats.blank(caller, team) : chats.get(caller, team, conversation);
      noLead.setVisible(chat.lead() == null);
      reader.setVisible(chat.lead() != null && !writes);
      composer.setVisible(chat.lead() != null && writes);
      greeting.setVisible(composer.isVisible() && chat.turns().isEmpty());
      List<Card> shown = chat.cards().stream().filter(card -> !card.isUnderWay()).toList();
      thread.show(settled(seat, composer, chat.turns(), shown));
      live.showInArrivalOrder(
          shown.stream()
              .filter(Card::isLive)
              .<Keyed.Part<?>>map(card -> cards.part(seat, card))
              .toList());
      side.show(chat);
      follow(
          seat,
          composer,
          thread,
          chat.turns().stream().filter(turn -> turn.state().isOpen()).findAny().orElse(null));
    });
    return "Lead chat · " + team;
  }

  private void say(CardDesk.Seat seat, String message, @Nullable String falseAlarm) {
    boolean fresh = conversation == null;
    conversation =
        chats
            .say(
                seat.caller(),
                seat.team(),
                new Chats.ChatMessage(message, conversation, fresh, falseAlarm))
            .conversation();
    if (fresh) {
      UI.getCurrent()
          .getPage()
          .getHistory()
          .replaceState(null, Links.lead(seat.team()) + "?chat=" + conversation);
    }
    refresh();
    getElement().executeJs("this.querySelector('.talk').showAnswer()");
  }

  private List<Keyed.Part<?>> settled(
      CardDesk.Seat seat, Composer composer, List<Turn> turns, List<Card> all) {
    return Stream.<Map.Entry<Instant, Keyed.Part<?>>>concat(
            turns.stream().map(turn -> Map.entry(turn.askedAt(), part(seat, composer, turn))),
            all.stream()
                .filter(card -> !card.isLive())
                .map(card -> Map.entry(card.at(), cards.part(seat, card))))
        .sorted(Map.Entry.comparingByKey())
        .<Keyed.Part<?>>map(Map.Entry::getValue)
        .toList();
  }

  private Keyed.Part<Turn> part(CardDesk.Seat seat, Composer composer, Turn turn) {
    return new Keyed.Part<>(
        turn.id(),
        turn,
        () -> {
          TurnBox box =
              new TurnBox(
                  turn,
                  () -> composer.attempt(() -> say(seat, turn.message(), null)),
                  () ->
                      chats.logs(seat.caller(), seat.team(), turn.id(), 0).chunks().stream()
                          .map(LogPage.Chunk::text)
                          .collect(Collectors.joining()));
          return new Keyed.Shows<>(box, box::show);
        });
  }

  /** An answer grows without an entry in the ledger, so it is asked for by itself, and often. */
  private void follow(CardDesk.Seat seat, Composer composer, Keyed thread, @Nullable Turn open) {
    composer.show(open != null);
    UI.getCurrent().setPollInterval(open == null ? Frame.POLL_MILLIS : STREAMING_MILLIS);
    stream =
        open == null
            ? () -> {}
            : () -> {
              try {
                thread.update(
                    part(seat, composer, chats.turn(seat.caller(), seat.team(), open.id())));
              } catch (RuntimeException failure) {
                // Which then says what is wrong.
                refresh();
              }
            };
  }

  private static @Nullable UUID idIn(String asked) {
    try {
      return asked.isEmpty() ? null : UUID.fromString(asked);
    } catch (IllegalArgumentException e) {
      throw Refusal.notFound("chat-unknown", "You have no such chat in this team.", "");
    }
  }
}
