package org.countersign.app.run;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.store.Tx;
import org.countersign.core.harness.Transcript;
import org.countersign.core.sandbox.Output;
import org.countersign.core.task.LogPage;
import org.countersign.core.text.Printable;

/** A run's output on its way into the database. The runner caps how much there is. */
public final class RunLog implements Output {
  private static final int CHUNK_CHARS = 32_768;
  private static final int CHUNKS_A_PAGE = 32;
  private static final int TAIL_CHARS = 4_000;

  private final Transcript transcript;
  private final StringBuilder unsaved = new StringBuilder();
  private String tail = "";

  RunLog(Transcript transcript) {
    this.transcript = transcript;
  }

  @Override
  public synchronized void write(Stream stream, byte[] bytes) {
    add(transcript.accept(stream, bytes));
  }

  synchronized void finish() {
    add(transcript.flush());
  }

  /** A line of the server's own. */
  synchronized void say(String line) {
    unsaved.append("countersign: ").append(Printable.storable(line)).append('\n');
  }

  private void add(String text) {
    unsaved.append(Printable.storable(text));
    String joined = tail + text;
    tail = joined.substring(Math.max(0, joined.length() - TAIL_CHARS));
  }

  synchronized String tail() {
    return Printable.storable(tail);
  }

  private synchronized String unsaved() {
    return unsaved.toString();
  }

  private synchronized void saved(int length) {
    unsaved.delete(0, length);
  }

  void save(Tx tx, UUID owner, UUID run) {
    String text = unsaved();
    if (text.isEmpty()) {
      return;
    }
    // A cancelled run may still be writing when its retry starts.
    tx.lock("output/" + owner);
    tx.afterCommit(() -> saved(text.length()));
    int start = 0;
    while (start < text.length()) {
      int end = Math.min(text.length(), start + CHUNK_CHARS);
      if (end < text.length() && Character.isLowSurrogate(text.charAt(end))) {
        end--;
      }
      tx.update(
          """
          insert into run_output (owner_id, position, run_id, content)
          select ?, coalesce(max(position), 0) + 1, ?, ? from run_output where owner_id = ?
          having not exists (select from task where id = ? and erased)
          """,
          owner,
          run,
          text.substring(start, end),
          owner,
          owner);
      start = end;
    }
  }

  /** For a task that this transaction marks as erased. A run that is still dying adds no more. */
  public static void erase(Tx tx, UUID owner) {
    tx.lock("output/" + owner);
    tx.update("delete from run_output where owner_id = ?", owner);
    tx.update("update run set (detail, notes, hosts) = ('', '[]', '[]') where owner_id = ?", owner);
  }

  /** The output of a task's or a check's runs, after a position. */
  public static LogPage page(Tx tx, UUID owner, long after) {
    long from = Math.max(0, after);
    List<LogPage.Chunk> chunks =
        tx.list(
            "select run_id, content from run_output where owner_id = ? and position > ? order by position limit ?",
            row -> new LogPage.Chunk(row.getObject(1, UUID.class), row.getString(2)),
            owner,
            from,
            CHUNKS_A_PAGE);
    return new LogPage(chunks, from + chunks.size());
  }
}
