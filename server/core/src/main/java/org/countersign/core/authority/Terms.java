package org.countersign.core.authority;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** What a request asks for. Its JSON is in the ledger, so members may be added but not renamed. */
public sealed interface Terms {
  /** The sorts of request, each with the letter that starts its ids. */
  enum Kind implements Named {
    WAIVER("W", Waiver.class),
    CLEARANCE("C", Clearance.class),
    GRANT("G", Grant.class),
    POLICY("R", Policy.class),
    ROSTER("R", Roles.class),
    SECRET("R", Secret.class),
    SIGNER("R", Signer.class),
    ROTATION("R", Rotation.class),
    ACCESS("A", Access.class),
    DANGERS("D", Dangers.class),
    PEER("R", Pairing.class);

    private final String letter;
    private final Class<? extends Terms> type;

    Kind(String letter, Class<? extends Terms> type) {
      this.letter = letter;
      this.type = type;
    }

    public String letter() {
      return letter;
    }

    Class<? extends Terms> type() {
      return type;
    }
  }

  default Kind kind() {
    return Stream.of(Kind.values())
        .filter(kind -> kind.type.isInstance(this))
        .findFirst()
        .orElseThrow();
  }

  /** Leave that stays open until it expires, is spent or is revoked. */
  sealed interface Instrument extends Terms {
    Instant expiresAt();

    int maxUses();
  }

  /** A change to a trust root, which its approval carries out. */
  sealed interface Change extends Terms {}

  /**
   * Leave to pass one check. A use is one commit of one task.
   *
   * @param paths for the check {@code paths}, the globs that may be touched beside the brief's
   */
  record Waiver(
      Check check,
      String repository,
      @Nullable String task,
      @Nullable CommitId commit,
      List<String> paths,
      Instant expiresAt,
      int maxUses)
      implements Instrument {}

  /** Leave for one act on one target, whose content has this digest. */
  record Clearance(Effect act, String target, String digest, Instant expiresAt)
      implements Instrument {
    @Override
    public int maxUses() {
      return 1;
    }
  }

  /** Leave for the holder's bots to read, or also to write, these paths. A use is one task. */
  record Grant(
      UUID holder,
      String holderName,
      String repository,
      boolean write,
      List<String> paths,
      Instant expiresAt,
      int maxUses)
      implements Instrument {}

  /** Leave for one task's runs to reach these hosts. Its one use lasts until it expires. */
  record Access(String task, List<String> hosts, Instant expiresAt) implements Instrument {
    @Override
    public int maxUses() {
      return 1;
    }
  }

  /**
   * A yes to dangerous changes, which lasts as long as their task. Only the server asks for one.
   *
   * @param marks as {@code Danger.marks} gives them
   * @param entry the index of the task's entry whose text lists the changes
   * @param list the salted digest of that text
   */
  record Dangers(String task, int count, List<String> marks, long entry, String list)
      implements Terms {}

  /**
   * A policy in place of another, each by its digest.
   *
   * @param widens whether anything in it is not plainly narrower
   */
  record Policy(String policy, @Nullable String replaces, Rules rules, boolean widens)
      implements Change {}

  /** All the roles that a person is to have. With none, they leave the roster. */
  record Roles(String person, List<TeamRole> roles) implements Change {}

  /** A new value for the secret of this name. */
  record Secret(String name) implements Change {}

  /** An SSH key with which the person signs approvals. */
  record Signer(String person, String key) implements Change {}

  /** A new ledger key, from the source of this name or else made by the server. */
  record Rotation(@Nullable String source) implements Change {}

  /**
   * A peer's keys and terms in place of the earlier ones, each by its digest. Evidence holds this
   * entry, and so its addresses stay out of it.
   *
   * @param fingerprint of the peer's current keys
   */
  record Pairing(String peer, How how, String fingerprint, String digest, @Nullable String replaces)
      implements Change {
    /** What changes. */
    public enum How implements Named {
      PAIRED,
      WIDENED,
      NARROWED,
      HANDED_OVER,
      KEY_REVOKED,
      REVOKED;

      public boolean needsApproval() {
        return this == PAIRED || this == WIDENED;
      }
    }
  }
}
