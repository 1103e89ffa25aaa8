package org.countersign.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.store.Tx;
import org.countersign.core.harness.Transcript;
import org.countersign.core.mask.MaskedStream;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.sandbox.Output;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.text.Printable;

/**
 * A run's output on its way into the database. The runner caps how much there is.
 *
 * <p>It is masked twice: as printed, since a transcript cuts long lines and so might cut a secret,
 * and as shown, since a transcript undoes escapes.
 */
public final class RunLog implements Output {
  private static final int CHUNK_CHARS = 32_768;
  private static final int CHUNKS_A_PAGE = 32;
  private static final int TAIL_CHARS = 4_000;

  private final Transcript transcript;
  private final SecretMask mask;
  private final MaskedStream out;
  private final MaskedStream err;
  private final MaskedStream shown;
  private final StringBuilder unsaved = new StringBuilder();
  private String tail = "";
  private boolean withinLine;
  private final Set<String> noted = new HashSet<>();
  private long writes;
  private long stored;

  RunLog(Transcript transcript, SecretMask mask) {
    this.transcript = transcript;
    this.mask = mask;
    out = mask.stream();
    err = mask.stream();
    shown = mask.stream();
  }

  SecretMask mask() {
    return mask;
  }

  @Override
  public synchronized void write(Stream stream, byte[] bytes) {
    writes++;
    String text = transcript.accept(stream, (stream == Stream.OUT ? out : err).next(bytes));
    add(shown.next(storable(text)));
  }

  @Override
  public synchronized void note(String sentence) {
    if (noted.add(sentence)) {
      say(sentence);
    }
  }

  /**
   * For an adopted run, whose first writes come again: the transcript needs them, and the log has
   * them.
   */
  synchronized void alreadyHas(long earlierWrites) {
    stored = earlierWrites;
  }

  synchronized long writes() {
    return writes;
  }

  synchronized boolean hasResult() {
    return transcript.hasResult();
  }

  synchronized void finish() {
    stored = 0;
    String text =
        transcript.accept(Stream.OUT, out.last(new byte[0]))
            + transcript.accept(Stream.ERR, err.last(new byte[0]))
            + transcript.flush();
    add(shown.last(storable(text)));
  }

  private static byte[] storable(String text) {
    return Printable.storable(text).getBytes(UTF_8);
  }

  /** A line of the server's own. */
  synchronized void say(String line) {
    unsaved.append(withinLine ? "\n" : "").append("countersign: ");
    unsaved.append(mask.in(Printable.storable(line))).append('\n');
    withinLine = false;
  }

  private void add(byte[] masked) {
    if (masked.length == 0) {
      return;
    }
    String text = new String(masked, UTF_8);
    if (writes > stored || stored == 0) {
      unsaved.append(text);
    }
    withinLine = !text.endsWith("\n");
    String joined = tail + text;
    tail = end(joined, 4 * TAIL_CHARS);
  }

  /**
   * Bots are given it. More is kept than is given, since the scanner misses a secret that is cut.
   */
  synchronized String tail() {
    return ScreenedText.of(Printable.storable(end(ScreenedText.withoutSecrets(tail), TAIL_CHARS)))
        .text();
  }

  private static String end(String text, int most) {
    return text.substring(Math.max(0, text.length() - most));
  }

  private synchronized void saved(int length) {
    unsaved.delete(0, length);
  }

  /** Returns the number of writes whose text is then stored. */
  long save(Tx tx, UUID owner, UUID run) {
    String text;
    long covered;
    synchronized (this) {
      text = unsaved.toString();
      covered = writes;
    }
    if (!text.isEmpty()) {
      tx.afterCommit(() -> saved(text.length()));
      store(tx, owner, run, ScreenedText.withoutSecrets(text));
    }
    return covered;
  }

  private void store(Tx tx, UUID owner, UUID run, String text) {
    // A cancelled run may still be writing when its retry starts.
    tx.lock("output/" + owner);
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
            and not exists (select from chat_turn where id = ? and salt is null)
          """,
          owner,
          run,
          text.substring(start, end),
          owner,
          owner,
          owner);
      start = end;
    }
  }

  /**
   * For a task or a turn that this transaction marks as erased. A run that is still dying adds no
   * more.
   */
  public static void erase(Tx tx, UUID owner) {
    tx.lock("output/" + owner);
    tx.update("delete from run_output where owner_id = ?", owner);
    Launches.erase(tx, owner);
    Conversations.forget(tx, owner);
    tx.update(
        "update run set (detail, notes, hosts, sandbox) = ('', '[]', '[]', null) where owner_id = ?",
        owner);
  }

  /** Leaves one line of a run's output, at its last position, so that none is used twice. */
  public static void replace(Tx tx, UUID owner, UUID run, String line) {
    tx.lock("output/" + owner);
    tx
        .list(
            "delete from run_output where owner_id = ? and run_id = ? returning position",
            row -> row.getLong(1),
            owner,
            run)
        .stream()
        .max(Long::compare)
        .ifPresent(last ->
            tx.update(
                "insert into run_output (owner_id, position, run_id, content) values (?, ?, ?, ?)",
                owner,
                last,
                run,
                "countersign: " + line + "\n"));
  }

  /** The output of a task's or a check's runs, after a position. */
  public static LogPage page(Tx tx, UUID owner, long after) {
    long from = Math.max(0, after);
    List<Map.Entry<Long, LogPage.Chunk>> chunks =
        tx.list(
            "select run_id, content, position from run_output where owner_id = ? and position > ? order by position limit ?",
            row ->
                Map.entry(
                    row.getLong(3),
                    new LogPage.Chunk(row.getObject(1, UUID.class), row.getString(2))),
            owner,
            from,
            CHUNKS_A_PAGE);
    return new LogPage(
        chunks.stream().map(Map.Entry::getValue).toList(),
        chunks.isEmpty() ? from : chunks.getLast().getKey());
  }
}
