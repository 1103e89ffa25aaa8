package org.countersign.core.post;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a pull has brought from each peer. */
public record Pulled(List<FromPeer> peers) {

  /** {@code problem} is why the way to the peer did not work. */
  public record FromPeer(String peer, Tally arrived, @Nullable String problem) {}
}
