package org.countersign.console.task;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.DangerList;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Deed;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.TaskView;

/** The question on a task's dangerous changes, and those that have had a yes. */
final class DangersNotice extends Div {
  private static final long serialVersionUID = 1L;

  private final Live<RequestView> notices = new Live<>("stack tight", DangersNotice::notice);

  DangersNotice() {
    add(notices);
  }

  /** The requests are those about the task, newest first. */
  void show(TaskView task, List<RequestView> requests) {
    notices.showAll(
        requests.stream()
            .filter(request -> request.kind() == Terms.Kind.DANGERS)
            .filter(request ->
                request.state() == Request.State.PENDING
                    || request.state() == Request.State.APPLIED
                    || task.reason().contains(request.id()))
            .toList());
    setVisible(notices.isVisible());
  }

  private static Component notice(RequestView request) {
    Component list = DangerList.of(request.dangers());
    String address = Links.request(request.team(), request.id());
    Component link = new Paragraph(new Anchor(address, t("Request %s", request.id())));
    return switch (request.state()) {
      case PENDING ->
          Tone.WARNING.notice(
              "Dangerous changes wait for a yes",
              list,
              Texts.hint(
                  "This question is apart from the commit's approval. With a yes, the task goes on by itself."),
              Boxes.row(Links.button(address, "Open the request")));
      case APPLIED -> Tone.PLAIN.notice("Dangerous changes that a person has allowed", list, link);
      case EXPIRED -> Tone.BAD.notice("Nobody said yes to these changes in time", list, link);
      default -> {
        Deed no = request.closed();
        yield Tone.BAD.notice(
            "A person said no to these changes",
            list,
            Texts.prose(no == null ? "" : no.by() + ": " + no.text()),
            link);
      }
    };
  }
}
