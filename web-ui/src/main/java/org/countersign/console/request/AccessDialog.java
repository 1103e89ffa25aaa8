package org.countersign.console.request;

import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;
import org.countersign.core.request.AccessForm;

/** Asks that a task may reach more hosts. */
public final class AccessDialog {
  private AccessDialog() {}

  public static void open(String task, List<String> refused, Consumer<AccessForm> send) {
    TextArea hosts =
        Fields.code(
            "Hosts",
            "One on each line. A bot chose these names: keep only those that the work needs.");
    hosts.setValue(String.join("\n", refused));
    Grounds grounds = new Grounds("7 days", false);
    grounds.startAtReason();
    new Confirmation(
            "Request access",
            "Send the request",
            () -> {
              if (Fields.lines(hosts).isEmpty()) {
                throw Refusal.badInput("terms-invalid", "No host is listed.", "Name at least one.");
              }
              send.accept(
                  new AccessForm(
                      task,
                      Fields.lines(hosts),
                      grounds.expires(),
                      grounds.reason(),
                      grounds.ticket()));
            },
            Texts.hint(
                "An allowed host can carry the repository's content out. The access holds for this task alone."),
            hosts,
            grounds)
        .open();
  }
}
