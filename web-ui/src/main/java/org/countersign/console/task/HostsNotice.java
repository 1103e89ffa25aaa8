package org.countersign.console.task;

import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.Set;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.request.AccessDialog;
import org.countersign.console.request.Asked;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.RefusedHosts;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;

/** The hosts that the gateway refused a task, and the way to ask for them. */
final class HostsNotice extends Div {
  private static final long serialVersionUID = 1L;
  private static final int LISTED = 10;

  private record Refused(List<String> reasons, List<String> toAskFor) {}

  private final TaskDesk desk;
  private final Live<RequestView> waiting = new Live<>("stack tight", HostsNotice::waiting);
  private final Live<Refused> refused = new Live<>("hosts", this::refused);

  HostsNotice(TaskDesk desk) {
    this.desk = desk;
    addClassNames("stack", "tight");
    add(waiting, refused);
  }

  /** The requests are those about the task. */
  void show(TaskView task, List<RequestView> requests) {
    List<RequestView> accesses =
        requests.stream().filter(request -> request.kind() == Terms.Kind.ACCESS).toList();
    waiting.showAll(
        accesses.stream().filter(access -> access.state() == Request.State.PENDING).toList());
    List<HostPattern> asked =
        accesses.stream()
            .filter(access ->
                Set.of(Request.State.PENDING, Request.State.IN_FORCE).contains(access.state()))
            .flatMap(access -> Asked.terms(access, Terms.Access.class).hosts().stream())
            .map(HostPattern::parse)
            .toList();
    List<String> toAskFor =
        RefusedHosts.of(task.runs()).stream()
            .filter(host -> !task.state().isFinal() && !HostPattern.parse(host).isWithin(asked))
            .toList();
    List<RunView.Host> hosts = task.runs().stream().flatMap(run -> run.hosts().stream()).toList();
    List<String> reasons =
        hosts.stream()
            .filter(host -> !host.allowed())
            .filter(host ->
                toAskFor.contains(host.host())
                    || hosts.stream()
                        .noneMatch(other -> other.allowed() && other.host().equals(host.host())))
            .map(RunView.Host::refusal)
            .distinct()
            .toList();
    refused.show(reasons.isEmpty() ? null : new Refused(reasons, toAskFor));
    setVisible(getChildren().anyMatch(Component::isVisible));
  }

  private static Component waiting(RequestView access) {
    return Tone.WARNING.notice(
        "A request for access waits for approval",
        Texts.prose(told(access.summary())),
        Boxes.row(Links.button(Links.request(access.team(), access.id()), "Open the request")));
  }

  private Component refused(Refused hosts) {
    List<String> reasons = hosts.reasons();
    Div notice =
        Tone.PLAIN.notice(
            count(reasons.size(), "The gateway refused %s host", "The gateway refused %s hosts"),
            Texts.bullets(reasons.stream().limit(LISTED).map(Words::told).toList()));
    if (!hosts.toAskFor().isEmpty()) {
      notice.add(
          Texts.hint(
              "An approver can open them for this task alone. If it has stopped, it then goes on by itself."),
          Boxes.row(
              new Button(
                  t("Request access"),
                  click -> AccessDialog.open(desk.id(), hosts.toAskFor(), desk::requestAccess))));
    }
    return notice;
  }
}
