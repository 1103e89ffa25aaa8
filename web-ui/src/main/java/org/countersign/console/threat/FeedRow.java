package org.countersign.console.threat;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatView;

/** One feed's state, age and last failure. */
final class FeedRow {
  private FeedRow() {}

  static Component of(ThreatView.FeedLine line) {
    Feed feed = line.feed();
    Div state = Boxes.row(Texts.name(feed.title()), badge(line));
    Long fetched = line.fetched();
    if (fetched != null) {
      state.add(Tone.BUSY.badge(t("Fetching: %s so far", Words.number(fetched))));
    } else if (line.busy()) {
      state.add(Tone.PLAIN.badge(t("Waits for its turn")));
    }
    Div top = Boxes.div("row spread", state);
    Snapshot snapshot = line.snapshot();
    if (snapshot != null) {
      top.add(
          Boxes.div(
              "facts",
              Texts.span("", Words.count(snapshot.records(), "%s record", "%s records")),
              Times.of(snapshot.time()),
              Texts.span("", t("%s h old", line.ageHours()))));
    }
    Div row = new Div(top);
    if (line.state() != Snapshot.State.FRESH) {
      row.add(Texts.hint(feed.affected()));
    }
    String failure = line.failure();
    if (failure != null) {
      state.add(Tone.WARNING.badge(t("The last fetch failed")));
      row.add(Texts.prose(told(failure)));
    }
    return row;
  }

  private static Span badge(ThreatView.FeedLine line) {
    Tone unusable = line.feed().isEssential() ? Tone.BAD : Tone.WARNING;
    return switch (line.state()) {
      case FRESH -> Tone.GOOD.badge(t("Fresh"));
      case MISSING -> unusable.badge(t("No snapshot"));
      case STALE -> unusable.badge(t("Older than 24 hours"));
      case FUTURE -> unusable.badge(t("Dated in the future"));
      case ALTERED -> Tone.BAD.badge(t("Changed in the database"));
    };
  }
}
