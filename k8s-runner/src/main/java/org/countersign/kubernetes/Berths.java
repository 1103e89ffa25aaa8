package org.countersign.kubernetes;

import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Which server answers for which pod, kept where all servers and the gateway can read it. */
public interface Berths {
  /** This server answers for a pod that is about to be made. */
  void open(Berth berth);

  /** From now on the pod's token stands for the run. */
  void assign(Berth berth, UUID organisation, UUID run);

  /** The run's berth, if this server has been made to answer for it. */
  Optional<Berth> of(UUID run);

  /** Makes the token worthless. False, and nothing changes, if another server has taken over. */
  boolean close(Berth berth);

  /** Says that this server still answers for these, and returns all whose pods may stay. */
  Set<Berth> renew(Set<Berth> held);
}
