package org.countersign.app.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import org.countersign.app.people.Caller;
import org.countersign.core.notify.Sending;

/** Does in the test's thread what the notifier does every few seconds. */
public record Rounds(Caller admin) {
  public void run() {
    get(Watch.class).look(admin.organisation());
    Outbox outbox = get(Outbox.class);
    for (Outbox.Lane lane : outbox.due(admin.organisation())) {
      for (int sent = 0; outbox.sendNext(lane); sent++) {
        assertThat(sent).isLessThan(20);
      }
    }
  }

  Sending newest() {
    return get(Deliveries.class).list(admin, false, null, 1).deliveries().getFirst();
  }
}
