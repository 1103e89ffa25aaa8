package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Tick;
import org.countersign.core.request.GrantForm;

/** Asks that another team's bots be let into one of this team's repositories. */
final class GrantDialog {
  private GrantDialog() {}

  static void open(List<String> repositories, Consumer<GrantForm> send) {
    TextField holder = Fields.line("For the team", "", "The other team's name.");
    Select<String> repository = Fields.choice("Repository", repositories, name -> name);
    TextArea paths =
        Fields.code("Paths", "All that their bots get to see, one on each line, such as docs/**.");
    Tick write =
        new Tick(
            t("They may also write"), t("Each merge then needs a clearance in their team."), false);
    Grounds grounds = new Grounds("7 days", false).withUses(1, t("Each task takes one."));
    new Confirmation(
            "Request a grant",
            "Send the request",
            () ->
                send.accept(
                    new GrantForm(
                        holder.getValue(),
                        repository.getValue(),
                        Fields.lines(paths),
                        write.isTicked(),
                        grounds.expires(),
                        grounds.uses(),
                        grounds.reason(),
                        grounds.ticket())),
            Boxes.div("pair", holder, repository),
            paths,
            write,
            grounds)
        .open();
  }
}
