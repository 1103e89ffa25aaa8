package org.countersign.core.egress;

import java.net.InetAddress;
import java.util.List;

/** Looks a host name up. */
@FunctionalInterface
public interface Resolver {
  /** The name's addresses, best first; none if it is unknown. May block. */
  List<InetAddress> resolve(String name);
}
