package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.quarantine.Letters;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerView;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** Opens the dialogs in which a lead writes to a peer. */
@Dependent
public final class Compose {
  private static final List<Kind> KINDS =
      List.of(Kind.QUESTION, Kind.BRIEF, Kind.KNOWLEDGE, Kind.ANSWER);

  private final Letters letters;
  private final Pairings pairings;
  private final Roles roles;

  @Inject
  Compose(Letters letters, Pairings pairings, Roles roles) {
    this.letters = letters;
    this.pairings = pairings;
    this.roles = roles;
  }

  /** Hidden from all but leads, and while the team has no peer. */
  public Button ofPage(String team, String page, DataClass dataClass) {
    Button button =
        new Button(
            t("Send to a peer"),
            _ -> {
              Select<PeerView> peer = peerChoice(peers(team));
              Confirmation.ofText(
                      t("Send %s to a peer", page),
                      "Send",
                      falseAlarm ->
                          send(
                              team,
                              null,
                              new Letter(
                                  peer.getValue().name(),
                                  Kind.KNOWLEDGE,
                                  null,
                                  null,
                                  page,
                                  null,
                                  null,
                                  null,
                                  null,
                                  falseAlarm)),
                      peer,
                      Texts.prose(
                          t(
                              "The peer gets its title and text, with the data class %s. What is sent cannot be fetched back.",
                              Texts.label(dataClass))))
                  .open();
            });
    button.setVisible(!peers(team).isEmpty());
    return button;
  }

  Button ofNewThread(String team) {
    Button button = Boxes.primary("Write to a peer", () -> open(team, peers(team), null));
    button.setVisible(!peers(team).isEmpty());
    return button;
  }

  /** {@code least} is the thread's data class. */
  Button ofReply(String team, EnvelopeLine to, DataClass least, Runnable afterAct) {
    List<PeerView> peer =
        peers(team).stream().filter(each -> each.name().equals(to.peer())).toList();
    Button button =
        Boxes.primary(
            t("Reply to %s", to.id()), () -> open(team, peer, new Reply(to, least, afterAct)));
    button.setVisible(!peer.isEmpty());
    return button;
  }

  private record Reply(EnvelopeLine to, DataClass least, Runnable afterAct) {}

  private void open(String team, List<PeerView> peers, @Nullable Reply reply) {
    Select<PeerView> peer = peerChoice(peers);
    Select<Kind> kind = Fields.choice("Kind", KINDS, Compose::label);
    Select<DataClass> dataClass =
        Fields.choice("Data class", List.of(DataClass.values()), Texts::label);
    dataClass.setValue(
        reply != null && reply.least().isAbove(DataClass.INTERNAL)
            ? reply.least()
            : DataClass.INTERNAL);
    TextField name =
        Fields.line(
            "Name",
            "",
            "Such as orders-api.md. What you send under the same name later replaces it.");
    TextField task =
        Fields.line("Task", "", "Your name for the work that it is about. WOUF needs one.");
    TextField options = Fields.line("Options", "", "");
    TextField base =
        Fields.line("Base commit", "", "Without one, the work builds on the tip of the branch.");
    TextArea text = Fields.prose("Text", "");
    text.setMinRows(8);
    text.setMaxRows(16);
    Runnable fit =
        () -> {
          Kind chosen = kind.getValue();
          name.setVisible(chosen == Kind.KNOWLEDGE);
          task.setVisible(chosen != Kind.KNOWLEDGE && reply == null);
          options.setVisible(chosen == Kind.QUESTION);
          base.setVisible(chosen == Kind.BRIEF);
          text.setPlaceholder(
              chosen == Kind.BRIEF
                  ? "Paths: docs/**\nObjective: …\nAcceptance criteria:\n- …"
                  : "");
        };
    kind.setValue(reply != null && reply.to().incoming() ? Kind.ANSWER : Kind.QUESTION);
    kind.addValueChangeListener(_ -> fit.run());
    fit.run();
    Confirmation dialog =
        Confirmation.ofText(
            reply == null ? t("Write to a peer") : t("Reply to %s", reply.to().id()),
            "Send",
            falseAlarm ->
                send(
                    team,
                    reply,
                    new Letter(
                        peer.getValue().name(),
                        kind.getValue(),
                        text.getValue(),
                        reply == null ? null : reply.to().id(),
                        null,
                        typed(name),
                        typed(task),
                        typed(options),
                        dataClass.getValue(),
                        falseAlarm,
                        typed(base))),
            Boxes.div("pair", peer, kind, dataClass),
            text,
            name,
            options,
            task,
            base,
            Texts.hint(
                "It is scanned, and signed for your team. What is sent cannot be fetched back."));
    dialog.setWidth("48rem");
    dialog.setCloseOnEsc(false);
    dialog.open();
  }

  private void send(String team, @Nullable Reply reply, Letter letter) {
    EnvelopeLine sent = letters.send(SignedIn.caller(), team, letter);
    if (reply == null) {
      UI.getCurrent().navigate(Links.thread(team, sent.id()));
    } else {
      reply.afterAct().run();
    }
  }

  /** Those to which the person may send. */
  private List<PeerView> peers(String team) {
    Caller caller = SignedIn.caller();
    return roles.of(caller).in(team).contains(TeamRole.LEAD)
        ? pairings.list(caller, team).peers().stream()
            .filter(peer -> peer.state() == Peer.State.ACTIVE)
            .toList()
        : List.of();
  }

  private static Select<PeerView> peerChoice(List<PeerView> peers) {
    Select<PeerView> choice = Fields.choice("Peer", peers, PeerView::name);
    Consumer<PeerView> tell =
        peer ->
            choice.setHelperText(
                t("Highest data class: %s", Texts.label(peer.terms().dataClass())));
    choice.getOptionalValue().ifPresent(tell);
    choice.addValueChangeListener(change -> tell.accept(change.getValue()));
    return choice;
  }

  private static String label(Kind kind) {
    return switch (kind) {
      case QUESTION -> t("A question");
      case BRIEF -> t("A brief");
      case ANSWER -> t("An answer");
      default -> t("Knowledge");
    };
  }

  private static @Nullable String typed(TextField field) {
    return field.isVisible() ? field.getValue() : null;
  }
}
