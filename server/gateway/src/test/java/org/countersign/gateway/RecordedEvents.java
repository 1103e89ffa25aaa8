package org.countersign.gateway;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

final class RecordedEvents implements RunEvents {
  final List<String> decisions = new CopyOnWriteArrayList<>();
  final BlockingQueue<Map.Entry<String, Usage>> usage = new LinkedBlockingQueue<>();
  volatile Supplier<Optional<String>> refusal = Optional::empty;

  @Override
  public void decided(String hostAndPort, boolean allowed, String reason) {
    decisions.add((allowed ? "allowed " : "refused ") + hostAndPort);
  }

  @Override
  public Optional<String> refuseModelCall() {
    return refusal.get();
  }

  @Override
  public void used(String model, Usage used) {
    usage.add(Map.entry(model, used));
  }
}
