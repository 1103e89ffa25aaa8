package org.countersign.app.gateway;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.outage.Trouble;
import org.countersign.core.task.RunView;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Meter} has counted.
 *
 * @param budgetReached why a model call was refused, if one was
 * @param trouble what the provider did to the last model call, if it failed that
 */
public record Reading(
    List<RunView.Host> hosts,
    long tokens,
    @Nullable String budgetReached,
    @Nullable Trouble trouble,
    long answers,
    List<String> withheld) {
  public static final Reading NONE = new Reading(List.of(), 0, null, null, 0, List.of());

  Reading plus(Reading later) {
    Map<String, RunView.Host> both = new LinkedHashMap<>();
    Stream.concat(hosts.stream(), later.hosts.stream())
        .forEach(host -> both.merge(host.allowed() + host.host(), host, Reading::sum));
    return new Reading(
        List.copyOf(both.values()),
        tokens + later.tokens,
        budgetReached == null ? later.budgetReached : budgetReached,
        later.answers > 0 ? later.trouble : trouble,
        answers + later.answers,
        Stream.concat(withheld.stream(), later.withheld.stream()).distinct().toList());
  }

  long bytesSent() {
    return hosts.stream().mapToLong(RunView.Host::bytesSent).sum();
  }

  /** A gateway of its own knows one of the team's secrets, and the server knows all. */
  public Reading masked(SecretMask mask) {
    return new Reading(
        hosts.stream()
            .map(host ->
                new RunView.Host(
                    mask.in(host.host()),
                    host.allowed(),
                    mask.in(host.reason()),
                    host.requests(),
                    host.bytesSent(),
                    host.bytesReceived()))
            .toList(),
        tokens,
        budgetReached == null ? null : mask.in(budgetReached),
        trouble == null
            ? null
            : new Trouble(trouble.cause(), trouble.retryAfter(), mask.in(trouble.reason())),
        answers,
        withheld);
  }

  static RunView.Host sum(RunView.Host first, RunView.Host more) {
    return new RunView.Host(
        first.host(),
        first.allowed(),
        first.reason(),
        first.requests() + more.requests(),
        first.bytesSent() + more.bytesSent(),
        first.bytesReceived() + more.bytesReceived());
  }
}
