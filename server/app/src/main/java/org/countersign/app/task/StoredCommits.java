package org.countersign.app.task;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.countersign.app.git.Clone;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;

/** Commits that are on no remote, kept in PostgreSQL so that the clone on disk is only a cache. */
final class StoredCommits {
  private static final int CHUNK_BYTES = 1 << 20;

  private StoredCommits() {}

  /** Stores what the commit adds to its parents. The limit on a run's result caps its size. */
  static void keep(Tx tx, UUID task, Clone git, CommitId commit, List<CommitId> parents) {
    keep(tx, task, commit, chunks -> git.writePack(commit, parents, chunks));
  }

  /** The same for a commit that is in no clone yet. */
  static void keep(Tx tx, UUID task, CommitId commit, byte[] pack) {
    keep(tx, task, commit, chunks -> chunks.write(pack, 0, pack.length));
  }

  private static void keep(Tx tx, UUID task, CommitId commit, Consumer<Chunks> writer) {
    String sql = "insert into git_ref (task_id, commit_id) values (?, ?) on conflict do nothing";
    if (tx.update(sql, task, commit.hex()) == 1) {
      Chunks chunks = new Chunks(tx, task, commit);
      writer.accept(chunks);
      chunks.store();
    }
  }

  /** Puts the commit back into a clone that has its parents. */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  static void restore(Tx tx, UUID task, Clone git, CommitId commit) {
    String where = " from git_pack where task_id = ? and commit_id = ?";
    Iterator<Integer> positions =
        tx.list(
                "select position" + where + " order by position",
                row -> row.getInt(1),
                task,
                commit.hex())
            .iterator();
    if (!positions.hasNext()) {
      return;
    }
    git.readPack(
        new SequenceInputStream(
            new Enumeration<InputStream>() {
              @Override
              public boolean hasMoreElements() {
                return positions.hasNext();
              }

              @Override
              public InputStream nextElement() {
                return tx.one(
                    "select chunk" + where + " and position = ?",
                    row -> new ByteArrayInputStream(row.getBytes(1)),
                    task,
                    commit.hex(),
                    positions.next());
              }
            }));
  }

  static void pruneAll(Tx tx, UUID task) {
    tx.update("delete from git_ref where task_id = ?", task);
  }

  static void pruneAllBut(Tx tx, UUID task, CommitId kept) {
    tx.update("delete from git_ref where task_id = ? and commit_id <> ?", task, kept.hex());
  }

  private static final class Chunks extends OutputStream {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Tx tx;
    private final UUID task;
    private final CommitId commit;
    private int position;

    Chunks(Tx tx, UUID task, CommitId commit) {
      this.tx = tx;
      this.task = task;
      this.commit = commit;
    }

    @Override
    public void write(int value) {
      buffer.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      buffer.write(bytes, offset, length);
      if (buffer.size() >= CHUNK_BYTES) {
        store();
      }
    }

    void store() {
      tx.update(
          "insert into git_pack (task_id, commit_id, position, chunk) values (?, ?, ?, ?)",
          task,
          commit.hex(),
          position++,
          buffer.toByteArray());
      buffer.reset();
    }
  }
}
