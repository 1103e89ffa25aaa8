package org.countersign.gateway;

import org.countersign.core.outage.Trouble;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway tells and asks the server about one run. Calls come from several virtual threads
 * at once. If one throws, the request goes no further.
 */
public interface RunEvents {
  /** Called for each tunnel and each plain request, before anything is dialled. */
  void decided(String hostAndPort, boolean allowed, String reason);

  /** Called as bytes pass to or from a host that was allowed. */
  default void carried(String hostAndPort, long sent, long received) {}

  /** Asked before each model call that is paid for. It may wait for other calls to end. */
  Admission admit(ModelCall call);

  /** A sentence on what a model call was not allowed to ask of the provider. */
  default void withheld(String note) {}

  /** How the provider dealt with a call: null if it served it, or turned it down for good. */
  default void answered(@Nullable Trouble trouble) {}
}
