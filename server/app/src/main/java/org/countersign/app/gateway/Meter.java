package org.countersign.app.gateway;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.countersign.app.budget.Purse;
import org.countersign.app.monitoring.Metric;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.outage.Trouble;
import org.countersign.core.task.RunView;
import org.countersign.core.text.Printable;
import org.countersign.gateway.Admission;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.RunEvents;
import org.jspecify.annotations.Nullable;

/** Hears from the gateway what one run asks for. */
public final class Meter implements RunEvents {
  private static final int MOST_HOSTS = 200;
  private static final int MOST_NOTES = 10;

  private final Map<String, RunView.Host> hosts = new LinkedHashMap<>();
  private final Set<String> withheld = new LinkedHashSet<>();
  private final SecretMask mask;
  private final Consumer<String> notes;
  private @Nullable Trouble trouble;
  private long answers;

  /** Setup and gate have none. */
  private final @Nullable Purse purse;

  /** {@code notes} hears once of each thing that is withheld from a model call. */
  public Meter(SecretMask mask, Consumer<String> notes, @Nullable Purse purse) {
    this.mask = mask;
    this.notes = notes;
    this.purse = purse;
  }

  @Override
  public synchronized void decided(String hostAndPort, boolean allowed, String reason) {
    Metric.COUNTERSIGN_EGRESS_DECISIONS_TOTAL.count(
        allowed ? Metric.EgressResult.ALLOWED : Metric.EgressResult.REFUSED);
    add(hostAndPort, allowed, Printable.clip(Printable.line(mask.in(reason)), 1000), 1, 0, 0);
  }

  @Override
  public synchronized void carried(String hostAndPort, long sent, long received) {
    Metric.COUNTERSIGN_EGRESS_BYTES_TOTAL.add((double) sent, Metric.Direction.SENT);
    Metric.COUNTERSIGN_EGRESS_BYTES_TOTAL.add((double) received, Metric.Direction.RECEIVED);
    add(hostAndPort, true, "", 0, sent, received);
  }

  private void add(
      String hostAndPort, boolean allowed, String reason, int requests, long sent, long received) {
    boolean known = hosts.containsKey(allowed + hostAndPort);
    String host = known ? hostAndPort : newName(hostAndPort);
    hosts.merge(
        allowed + host,
        new RunView.Host(host, allowed, reason, requests, sent, received),
        Reading::sum);
  }

  private String newName(String hostAndPort) {
    return hosts.size() < MOST_HOSTS
        ? Printable.clip(Printable.line(mask.in(hostAndPort)), 300)
        : "(further hosts)";
  }

  @Override
  public Admission admit(ModelCall call) {
    if (purse == null) {
      return new Admission.Refused("This run has no model.");
    }
    // Masked before it is cut, since no mask knows half a secret.
    return purse.admit(call, Printable.clip(Printable.line(mask.in(call.model())), 200));
  }

  @Override
  public synchronized void withheld(String note) {
    if (withheld.size() < MOST_NOTES && withheld.add(note)) {
      notes.accept(note);
    }
  }

  @Override
  public synchronized void answered(@Nullable Trouble last) {
    trouble =
        last == null
            ? null
            : new Trouble(
                last.cause(), last.retryAfter(), Printable.storable(mask.in(last.reason())));
    answers++;
    Metric.COUNTERSIGN_MODEL_CALLS_TOTAL.count(
        last == null ? Metric.CallResult.ANSWERED : Metric.CallResult.TROUBLED);
  }

  public synchronized Reading reading() {
    String refusal = purse == null ? null : purse.refusal();
    return new Reading(
        List.copyOf(hosts.values()),
        purse == null ? 0 : purse.tokens(),
        refusal == null ? null : mask.in(refusal),
        trouble,
        answers,
        List.copyOf(withheld));
  }
}
