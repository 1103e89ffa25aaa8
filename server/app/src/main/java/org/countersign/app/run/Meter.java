package org.countersign.app.run;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.app.budget.Purse;
import org.countersign.core.outage.Trouble;
import org.countersign.core.task.RunView;
import org.countersign.core.text.Printable;
import org.countersign.gateway.Admission;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.RunEvents;
import org.jspecify.annotations.Nullable;

/** Hears from the gateway what one run asks for. */
final class Meter implements RunEvents {
  private static final int MOST_HOSTS = 200;
  private static final int MOST_NOTES = 10;

  private final Map<String, RunView.Host> hosts = new LinkedHashMap<>();
  private final Set<String> withheld = new HashSet<>();
  private final RunLog log;
  private @Nullable Trouble trouble;
  private long answers;

  /** Setup and gate have none. */
  private final @Nullable Purse purse;

  Meter(RunLog log, @Nullable Purse purse) {
    this.log = log;
    this.purse = purse;
  }

  @Override
  public synchronized void decided(String hostAndPort, boolean allowed, String reason) {
    add(hostAndPort, allowed, Printable.clip(Printable.line(log.mask().in(reason)), 1000), 1, 0, 0);
  }

  @Override
  public synchronized void carried(String hostAndPort, long sent, long received) {
    add(hostAndPort, true, "", 0, sent, received);
  }

  private void add(
      String hostAndPort, boolean allowed, String reason, int requests, long sent, long received) {
    boolean known = hosts.containsKey(allowed + hostAndPort);
    String host = known ? hostAndPort : newName(hostAndPort);
    hosts.merge(
        allowed + host,
        new RunView.Host(host, allowed, reason, requests, sent, received),
        (old, _) ->
            new RunView.Host(
                host,
                allowed,
                old.reason(),
                old.requests() + requests,
                old.bytesSent() + sent,
                old.bytesReceived() + received));
  }

  private String newName(String hostAndPort) {
    return hosts.size() < MOST_HOSTS
        ? Printable.clip(Printable.line(log.mask().in(hostAndPort)), 300)
        : "(further hosts)";
  }

  @Override
  public Admission admit(ModelCall call) {
    if (purse == null) {
      return new Admission.Refused("This run has no model.");
    }
    // Masked before it is cut, since no mask knows half a secret.
    return purse.admit(call, Printable.clip(Printable.line(log.mask().in(call.model())), 200));
  }

  @Override
  public synchronized void withheld(String note) {
    if (withheld.size() < MOST_NOTES && withheld.add(note)) {
      log.say(note);
    }
  }

  @Override
  public synchronized void answered(@Nullable Trouble last) {
    trouble =
        last == null
            ? null
            : new Trouble(
                last.cause(), last.retryAfter(), Printable.storable(log.mask().in(last.reason())));
    answers++;
  }

  synchronized @Nullable Trouble trouble() {
    return trouble;
  }

  synchronized long answers() {
    return answers;
  }

  synchronized List<RunView.Host> hosts() {
    return List.copyOf(hosts.values());
  }

  long tokens() {
    return purse == null ? 0 : purse.tokens();
  }

  @Nullable String budgetReached() {
    String refusal = purse == null ? null : purse.refusal();
    return refusal == null ? null : log.mask().in(refusal);
  }
}
