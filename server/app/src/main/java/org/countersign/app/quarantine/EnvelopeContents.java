package org.countersign.app.quarantine;

import java.util.UUID;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.post.EnvelopeState;

/** Takes an envelope's content away, for an erasure or at the end of its retention period. */
public final class EnvelopeContents {
  /**
   * Those with content, and the time from which its period counts. One that may yet be applied,
   * delivered or answered counts from its expiry.
   */
  public static final String KEPT =
      """
      (select id, team_id, case when state = 'DECLINED' then changed_at else greatest(changed_at, expires_at) end as at
       from envelope where state <> 'QUEUED' and (line is not null or remark is not null)) kept
      """;

  private EnvelopeContents() {}

  public static void requireErasable(StoredEnvelope stored) {
    if (stored.state() == EnvelopeState.HELD || stored.state() == EnvelopeState.QUEUED) {
      throw Refusal.refused(
          "envelope-open",
          "The envelope %s still waits, in quarantine or in the outbox.".formatted(stored.name()),
          "Decline or withdraw it first.");
    }
  }

  /** Its receipt holds the reason for which it was declined, and goes too. */
  public static void erase(Tx tx, UUID key) {
    tx.update("delete from envelope where receipt_for = ?", key);
    tx.update(
        "update envelope set line = null, body = null, remark = null, topic = null where id = ?",
        key);
  }
}
