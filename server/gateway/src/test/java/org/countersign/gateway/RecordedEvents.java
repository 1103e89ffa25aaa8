package org.countersign.gateway;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.countersign.core.outage.Trouble;

final class RecordedEvents implements RunEvents {
  final List<String> decisions = new CopyOnWriteArrayList<>();
  final BlockingQueue<Map.Entry<String, Usage>> usage = new LinkedBlockingQueue<>();
  final List<String> notes = new CopyOnWriteArrayList<>();
  final List<ModelCall> calls = new CopyOnWriteArrayList<>();
  volatile Long outputCap;
  volatile Trouble trouble;
  volatile Supplier<Optional<String>> refusal = Optional::empty;

  @Override
  public void decided(String hostAndPort, boolean allowed, String reason) {
    decisions.add((allowed ? "allowed " : "refused ") + hostAndPort);
  }

  @Override
  public Admission admit(ModelCall call) {
    calls.add(call);
    return refusal
        .get()
        .<Admission>map(Admission.Refused::new)
        .orElse(new Admission.Reserved(outputCap, (used, _) -> settle(call.model(), used)));
  }

  @Override
  public void withheld(String note) {
    notes.add(note);
  }

  @Override
  public void answered(Trouble last) {
    trouble = last;
  }

  private void settle(String model, Usage used) {
    usage.add(Map.entry(model, used));
  }
}
