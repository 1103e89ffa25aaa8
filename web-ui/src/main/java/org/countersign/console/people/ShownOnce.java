package org.countersign.console.people;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.dialog.Dialog;
import java.util.function.Function;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;

/** Shows a secret that the server cannot show again, so a stray click does not close it. */
public final class ShownOnce {
  private ShownOnce() {}

  /** The content gets the server's address as the browser has it, which a tunnel may change. */
  public static void open(String title, Function<String, Component> content) {
    UI.getCurrent()
        .getPage()
        .executeJs("return document.baseURI.replace(/[/]$/, '')")
        .then(
            String.class,
            address -> {
              Dialog dialog = new Dialog();
              dialog.setHeaderTitle(title);
              dialog.setWidth("40rem");
              dialog.setCloseOnOutsideClick(false);
              dialog.add(Boxes.div("shown-once", content.apply(address)));
              dialog.getFooter().add(Boxes.primary("Done", dialog::close));
              dialog.open();
            });
  }

  static void link(Invitation invitation) {
    open(
        t("Link for %s", Texts.line(invitation.person().name())),
        address ->
            Boxes.stack(
                Texts.prose(
                    t(
                        "Give it to them alone: whoever uses it acts as them. It is shown only now, and works once.")),
                Boxes.copyable("the link", address + invitation.path()),
                new Members().with("Expires", Times.of(invitation.expiresAt()))));
  }
}
