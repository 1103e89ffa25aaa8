package org.countersign.console.ledger;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.data.value.ValueChangeMode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.team.KeyChanges;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Links;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.browse.KeyList;
import org.countersign.core.request.Changed;

/** A ledger's keys, and for an admin their rotation and revocation. */
final class KeysPanel extends Div {
  private static final long serialVersionUID = 1L;
  private static final String MADE_HERE = "A key that the server makes";

  private final KeyChanges changes;
  private final Caller caller;
  private final String team;

  KeysPanel(KeyChanges changes, Caller caller, String team) {
    this.changes = changes;
    this.caller = caller;
    this.team = team;
    addClassNames("stack", "tight", "padded");
    Problem problem = new Problem();
    add(problem);
    problem.attempt(() -> draw(changes.list(caller, team)));
  }

  private void draw(KeyList list) {
    list.keys().forEach(key -> add(row(key, list.mayChange())));
    Div actions =
        Boxes.row(
            Links.download(
                "Download all keys",
                team + ".keys",
                () -> String.join("\n", changes.trusted(caller, team)) + "\n"));
    if (list.mayChange()) {
      actions.add(new Button(t("Rotate the key"), click -> confirmRotation(list.sources())));
    }
    add(
        actions,
        Texts.hint(
            "Give auditors that file after each change. It alone tells them that a key is revoked."));
  }

  private Component row(KeyList.Key key, boolean mayChange) {
    Tone tone =
        switch (key.state()) {
          case CURRENT -> Tone.GOOD;
          case RETIRED -> Tone.PLAIN;
          case REVOKED -> Tone.BAD;
        };
    Div facts =
        Boxes.div(
            "facts",
            around("since %s", Times.of(key.since())),
            new Span(new Anchor(Links.entry(team, key.entry()), t("entry %s", key.entry()))),
            new Span(
                key.source() == null
                    ? t("made by the server")
                    : Texts.line(t("from the source %s", key.source()))));
    Div row =
        Boxes.div(
            "row spread",
            Boxes.row(Texts.code(key.id()), tone.badge(Texts.label(key.state())), facts));
    if (mayChange && key.state() == KeyList.State.RETIRED) {
      row.add(Boxes.action("Revoke", key.id(), () -> confirmRevocation(key.id())));
    }
    return row;
  }

  private void confirmRotation(List<String> sources) {
    Select<String> source = new Select<>();
    source.setLabel(t("New key"));
    source.setItems(Stream.concat(Stream.of(MADE_HERE), sources.stream()).toList());
    source.setItemLabelGenerator(name -> name.equals(MADE_HERE) ? told(name) : name);
    source.setValue(MADE_HERE);
    source.setHelperText(
        t("The operator names key files and tokens in the home's key-sources folder."));
    Runnable rotate =
        () -> {
          Changed changed =
              changes.rotate(
                  caller, team, source.getValue().equals(MADE_HERE) ? null : source.getValue());
          UI.getCurrent().navigate(Links.request(team, Objects.requireNonNull(changed.request())));
        };
    new Confirmation(
            "Rotate the ledger's key?",
            "Request the rotation",
            rotate,
            Texts.prose(
                t(
                    "It happens once an approver agrees, or at once if you may approve it yourself. Old evidence still verifies.")),
            source)
        .open();
  }

  private void confirmRevocation(String id) {
    TextArea reason = new TextArea(t("Reason"));
    reason.setValueChangeMode(ValueChangeMode.EAGER);
    Runnable revoke =
        () -> {
          KeyList list = changes.revoke(caller, team, id, reason.getValue());
          removeAll();
          draw(list);
        };
    new Confirmation(
            t("Revoke the key %s?", id),
            "Revoke for good",
            revoke,
            Texts.prose(
                t(
                    "Do this if somebody else may have it. With the new key file, auditors accept its evidence only for merges that the ledger holds.")),
            reason)
        .destructive()
        .open();
  }
}
