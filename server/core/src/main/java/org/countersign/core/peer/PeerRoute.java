package org.countersign.core.peer;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.egress.Target;
import org.countersign.core.team.Destinations;
import org.jspecify.annotations.Nullable;

/**
 * The way to a peer.
 *
 * @param address the mailbox's URL, or that of the peer's inbox; none by hand
 * @param credentialSecret the name of the team's secret that opens the mailbox
 * @param hostKey of a mailbox over SSH, in lines as in known_hosts
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PeerRoute(
    Way way,
    @Nullable String address,
    @Nullable String credentialSecret,
    @Nullable String hostKey) {
  public static final PeerRoute BY_HAND = new PeerRoute(Way.HAND, null, null, null);

  /** The host that it leads to, as a permit names it. */
  public List<String> destinations() {
    return address == null
        ? List.of()
        : Destinations.ofRemote(address).stream().map(Target::toString).toList();
  }
}
