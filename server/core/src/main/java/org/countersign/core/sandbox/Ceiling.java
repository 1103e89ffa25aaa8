package org.countersign.core.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.brief.PathRules;
import org.countersign.core.egress.HostPattern;
import org.jspecify.annotations.Nullable;

/**
 * The most that sandboxes below an organisation, a team or a task may have. Null sets no bound.
 *
 * @param services each by name, or as {@code host:port}. If null, they are held to network.
 * @param denyRead denied beside whatever is denied above and below
 * @param storage the size of each kept storage in bytes, and 0 for none
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Ceiling(
    @Nullable Profile profile,
    @Nullable List<String> network,
    @Nullable List<String> services,
    @Nullable Boolean webSearch,
    @Nullable PathRules read,
    @Nullable PathRules write,
    @Nullable PathRules denyRead,
    @Nullable Long storage) {
  public static final Ceiling NONE = new Ceiling(null, null, null, null, null, null, null, null);

  /** What the profile exclusive leaves a bot, paths aside. */
  public static final Ceiling MODEL_ONLY =
      new Ceiling(null, List.of(), List.of(), false, null, null, null, 0L);

  public Ceiling {
    network = network == null ? null : List.copyOf(network);
    services = services == null ? null : List.copyOf(services);
  }

  /** One that bounds these two, and nothing else. */
  public static Ceiling reaching(List<String> network, List<String> services) {
    return new Ceiling(null, network, services, null, null, null, null, null);
  }

  /** For another team's bots, to which its names mean nothing. A name that none has is dropped. */
  public Ceiling withAddressesOf(List<NamedService> own) {
    return services == null
        ? this
        : new Ceiling(
            profile,
            network,
            services.stream()
                .flatMap(entry ->
                    isAddress(entry)
                        ? Stream.of(entry)
                        : own.stream()
                            .filter(service -> service.name().equalsIgnoreCase(entry))
                            .map(NamedService::address))
                .distinct()
                .toList(),
            webSearch,
            read,
            write,
            denyRead,
            storage);
  }

  public boolean admitsHost(String pattern) {
    return network == null || covers(network, pattern);
  }

  public boolean admits(NamedService service) {
    return services == null
        ? admitsHost(service.address())
        : services.stream().anyMatch(service.name()::equalsIgnoreCase)
            || admitsServiceAt(service.address());
  }

  public boolean admitsServiceAt(String address) {
    return services == null
        ? admitsHost(address)
        : covers(services.stream().filter(Ceiling::isAddress).toList(), address);
  }

  /** Whether an entry of services is an address, and not a name. */
  public static boolean isAddress(String service) {
    return service.contains(":");
  }

  private static boolean covers(List<String> patterns, String pattern) {
    return HostPattern.parse(pattern).isWithin(patterns.stream().map(HostPattern::parse).toList());
  }
}
