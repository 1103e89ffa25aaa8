package org.countersign.gateway;

import java.util.Optional;

/**
 * What the gateway tells and asks the server about one run. Calls come from several virtual threads
 * at once and may block briefly. If one throws, the request goes no further.
 */
public interface RunEvents {
  /** Called for each tunnel and each plain request, before anything is dialled. */
  void decided(String hostAndPort, boolean allowed, String reason);

  /** Asked before each model call. A reason refuses it, in a way that stops the harness. */
  Optional<String> refuseModelCall();

  /** Called at most once for a model call, before the bot sees the end of the answer. */
  void used(String model, Usage usage);
}
