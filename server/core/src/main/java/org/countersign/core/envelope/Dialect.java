package org.countersign.core.envelope;

import java.time.Duration;
import org.countersign.core.Named;

/** The format that a peer speaks. Each signs in its own namespace, so none passes as the other. */
public enum Dialect implements Named {
  WOUF("wouf-a2a", 256 << 10, 64 << 10, 7, 14),
  COUNTERSIGN("countersign-a2a", 12 << 20, 12 << 20, 30, 30);

  private final String namespace;
  private final int maxBytes;
  private final int maxMailboxBytes;
  private final int usualDays;
  private final int mostDays;

  Dialect(String namespace, int maxBytes, int maxMailboxBytes, int usualDays, int mostDays) {
    this.namespace = namespace;
    this.maxBytes = maxBytes;
    this.maxMailboxBytes = maxMailboxBytes;
    this.usualDays = usualDays;
    this.mostDays = mostDays;
  }

  /** For {@code ssh-keygen -Y}. */
  public String namespace() {
    return namespace;
  }

  /** Where this sender writes in a git mailbox. */
  public String ref(String sender) {
    return "refs/" + namespace + "/" + sender;
  }

  /** The longest line that is read. */
  public int maxBytes() {
    return maxBytes;
  }

  /** The longest line in a git mailbox, with its line feed. Nothing longer is sealed. */
  public int maxMailboxBytes() {
    return maxMailboxBytes;
  }

  /** How long a new envelope is valid. */
  public Duration lifetime() {
    return Duration.ofDays(usualDays);
  }

  public Duration longestLifetime() {
    return Duration.ofDays(mostDays);
  }

  public boolean carries(Kind kind) {
    return this == COUNTERSIGN || kind.forPerson();
  }
}
