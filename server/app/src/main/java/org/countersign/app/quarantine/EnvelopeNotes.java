package org.countersign.app.quarantine;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Sha256;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.scan.Verdict;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** What is noted beside an envelope: its thread, the scanner's verdict, and what it has made. */
record EnvelopeNotes(Tx tx, TeamId team) {
  private record Note(int thread, @Nullable Verdict verdict, @Nullable String made) {}

  /**
   * Puts it into the thread of the envelope that it answers. WOUF's answer none, and go by the task
   * that they name. No thread has two peers.
   */
  void file(StoredEnvelope stored, @Nullable String answers, Body body) {
    String topic = stored.header().dialect() == Dialect.WOUF ? topic(stored.peer(), body) : null;
    int thread =
        threadWhere(stored, "envelope_id = ? and incoming <> " + stored.incoming(), answers)
            .or(() -> threadWhere(stored, "envelope_id = ?", answers))
            .or(() -> threadWhere(stored, "topic = ?", topic))
            .orElse(stored.number());
    tx.update(
        "update envelope set thread = ?, topic = ? where id = ?", thread, topic, stored.key());
  }

  void scanned(StoredEnvelope stored, Verdict verdict) {
    tx.update("update envelope set verdict = ? where id = ?", verdict.name(), stored.key());
  }

  void made(StoredEnvelope stored, String id) {
    tx.update("update envelope set made = ? where id = ?", id, stored.key());
  }

  int threadOf(StoredEnvelope stored) {
    return note(stored).thread();
  }

  /** The highest class of what the team has sent or applied in its thread. */
  DataClass classOfThread(StoredEnvelope stored) {
    return StoredEnvelope.where(
            tx, team, "thread = ? and (not incoming or state = 'APPLIED')", threadOf(stored))
        .stream()
        .map(EnvelopeNotes::statedClass)
        .max(Comparator.naturalOrder())
        .orElse(DataClass.PUBLIC);
  }

  /** What comes from WOUF states none, and so is within any terms. */
  static DataClass statedClass(StoredEnvelope stored) {
    return stored.incoming() && stored.header().dialect() == Dialect.WOUF
        ? DataClass.PUBLIC
        : stored.header().dataClass();
  }

  /** Whether an envelope that was written after this one has made the page. */
  boolean isOvertaken(StoredEnvelope stored, String page) {
    return StoredEnvelope.where(tx, team, "made = ? and seq > ?", page, stored.header().seq())
        .stream()
        .anyMatch(other -> !other.header().at().isBefore(stored.header().at()));
  }

  EnvelopeLine line(StoredEnvelope stored) {
    Note note = note(stored);
    return new EnvelopeLine(
        stored.name(),
        stored.incoming(),
        stored.peer(),
        stored.kind(),
        stored.state(),
        stored.header().dataClass(),
        note.verdict(),
        "E-" + note.thread(),
        note.made(),
        stored.createdAt(),
        stored.header().exp());
  }

  private Note note(StoredEnvelope stored) {
    return tx.one(
        "select coalesce(thread, number), verdict, made from envelope where id = ?",
        row ->
            new Note(
                row.getInt(1),
                row.getString(2) == null ? null : Verdict.valueOf(row.getString(2)),
                row.getString(3)),
        stored.key());
  }

  private Optional<Integer> threadWhere(
      StoredEnvelope stored, String condition, @Nullable String value) {
    return value == null
        ? Optional.empty()
        : tx.first(
            "select thread from envelope where team_id = ? and peer = ? and thread is not null and %s order by number desc limit 1"
                .formatted(condition),
            row -> row.getInt(1),
            team.team(),
            stored.peer(),
            value);
  }

  private static @Nullable String topic(String peer, Body body) {
    return Content.of(body)
        .part("task")
        .filter(task -> !task.equals("-"))
        .map(task -> Sha256.hex(peer + " " + task.toLowerCase(Locale.ROOT)))
        .orElse(null);
  }
}
