package org.countersign.app.run;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.budget.Purse;
import org.countersign.core.task.RunView;
import org.countersign.core.text.Printable;
import org.countersign.gateway.Admission;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.RunEvents;
import org.jspecify.annotations.Nullable;

/** Hears from the gateway what one run asks for. */
final class Meter implements RunEvents {
  private static final int MOST_HOSTS = 200;

  private final Map<String, RunView.Host> hosts = new LinkedHashMap<>();

  /** Setup and gate have none. */
  private final @Nullable Purse purse;

  Meter(@Nullable Purse purse) {
    this.purse = purse;
  }

  @Override
  public synchronized void decided(String hostAndPort, boolean allowed, String reason) {
    boolean room = hosts.size() < MOST_HOSTS || hosts.containsKey(allowed + hostAndPort);
    String host = room ? Printable.clip(Printable.line(hostAndPort), 300) : "(further hosts)";
    hosts.merge(
        allowed + host,
        new RunView.Host(host, allowed, Printable.clip(Printable.line(reason), 1000), 1),
        (old, _) -> new RunView.Host(host, allowed, old.reason(), old.requests() + 1));
  }

  @Override
  public Admission admit(ModelCall call) {
    return purse == null ? new Admission.Refused("This run has no model.") : purse.admit(call);
  }

  synchronized List<RunView.Host> hosts() {
    return List.copyOf(hosts.values());
  }

  long tokens() {
    return purse == null ? 0 : purse.tokens();
  }

  @Nullable String budgetReached() {
    return purse == null ? null : purse.refusal();
  }
}
