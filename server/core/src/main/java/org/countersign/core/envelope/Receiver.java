package org.countersign.core.envelope;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.core.age.AgeIdentity;

/** The team that reads: its name, the keys that open its mail, and its peers by name. */
public record Receiver(
    String name, List<AgeIdentity> identities, Function<String, Optional<Sender>> senders) {}
