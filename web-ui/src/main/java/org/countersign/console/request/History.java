package org.countersign.console.request;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Texts;
import org.countersign.core.request.Deed;
import org.countersign.core.request.RequestView;

/** All that was done to a request, in the ledger's order. */
final class History {
  private record Moment(String done, Deed deed) {}

  private History() {}

  static Component of(RequestView request) {
    List<Moment> moments = new ArrayList<>();
    moments.add(new Moment(t("Requested"), saying(request.requested(), "")));
    if (request.approved() != null) {
      moments.add(new Moment(t("Approved"), saying(request.approved(), approval(request))));
    }
    for (RequestView.Condition condition : request.conditions()) {
      if (condition.verified() != null) {
        moments.add(
            new Moment(
                t("Condition %s verified", condition.number()), saying(condition.verified(), "")));
      }
    }
    request.uses().forEach(use -> moments.add(new Moment(t("Used"), use)));
    if (request.closed() != null) {
      moments.add(new Moment(Texts.label(request.state()), request.closed()));
    }
    moments.sort(Comparator.comparingLong(moment -> moment.deed().entry()));
    Div steps = Boxes.div("timeline");
    moments.forEach(moment ->
        steps.add(Boxes.div("step", Deeds.of(request.team(), moment.done(), moment.deed()))));
    return Boxes.panel("History", steps);
  }

  private static String approval(RequestView request) {
    List<String> notes = new ArrayList<>();
    if (request.verdict() != null) {
      notes.add(request.verdict().replace('_', ' ') + ".");
    }
    if (request.fourEyes() != null) {
      notes.add(
          switch (request.fourEyes()) {
            case KEPT -> t("Four eyes were kept.");
            case TEAM_OF_ONE -> t("By the requester, in a team of one.");
            case OFF -> t("By the requester, since the team had turned four eyes off.");
            case NO_OTHER_APPROVER ->
                t("By the requester, the only approver, to name a second one.");
          });
    }
    if (request.signedWith() != null) {
      notes.add(t("Signed with the key %s.", request.signedWith()));
    }
    return String.join(" ", notes);
  }

  private static Deed saying(Deed deed, String text) {
    return new Deed(deed.by(), deed.at(), deed.entry(), text);
  }
}
