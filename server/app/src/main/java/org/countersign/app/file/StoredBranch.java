package org.countersign.app.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.countersign.app.git.KeptBranch;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.jspecify.annotations.Nullable;

/** One kept repository's moves and packs. Rows are only ever added. */
public record StoredBranch(Database database, TeamId team, String url) implements KeptBranch {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final String OWN = " where team_id = ? and repository = ?";

  /** {@code person} is null for the merge of a task. */
  record Move(int position, CommitId commit, @Nullable UUID person) {}

  @Override
  public List<CommitId> since(Set<CommitId> known) {
    String[] ids = known.stream().map(CommitId::hex).toArray(String[]::new);
    return database.call(
        team.organisation(),
        tx ->
            tx.list(
                "select commit_id from kept_commit%1$s and position >= (select coalesce(max(position), 0) from kept_commit%1$s and commit_id = any (?)) order by position"
                    .formatted(OWN),
                row -> new CommitId(row.getString(1)),
                team.team(),
                url,
                team.team(),
                url,
                ids));
  }

  @Override
  public InputStream pack(CommitId commit) {
    int position = database.call(team.organisation(), tx -> positionOf(tx, commit).orElseThrow());
    return new InputStream() {
      private InputStream chunk = InputStream.nullInputStream();
      private int part;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (chunk.available() == 0) {
          chunk = new ByteArrayInputStream(chunk(position, part++));
        }
        return chunk.read(bytes, offset, length);
      }
    };
  }

  private byte[] chunk(int position, int part) {
    return database.call(
        team.organisation(),
        tx ->
            tx.first(
                    "select chunk from kept_pack" + OWN + " and position = ? and part = ?",
                    row -> row.getBytes(1),
                    team.team(),
                    url,
                    position,
                    part)
                .orElse(new byte[0]));
  }

  @Override
  public boolean advance(CommitId expected, CommitId commit, Consumer<OutputStream> pack) {
    return database.call(team.organisation(), tx -> advance(tx, expected, commit, null, pack));
  }

  /** A rival from the same position waits for this transaction, and then fails. */
  boolean advance(
      Tx tx,
      CommitId expected,
      CommitId commit,
      @Nullable UUID person,
      Consumer<OutputStream> pack) {
    Integer from = positionOf(tx, expected).orElse(null);
    if (from == null
        || tx.update(
                "insert into kept_commit (team_id, repository, position, commit_id, person_id) values (?, ?, ?, ?, ?::uuid) on conflict do nothing",
                team.team(),
                url,
                from + 1,
                commit.hex(),
                person)
            == 0) {
      return false;
    }
    Chunks chunks = new Chunks(tx, from + 1);
    pack.accept(chunks);
    chunks.store();
    return true;
  }

  /** Empty if the branch has never stood there. */
  Optional<Integer> positionOf(Tx tx, CommitId commit) {
    return commit.equals(START)
        ? Optional.of(0)
        : tx.first(
            "select position from kept_commit" + OWN + " and commit_id = ?",
            row -> row.getInt(1),
            team.team(),
            url,
            commit.hex());
  }

  /** Newest first. */
  List<Move> before(Tx tx, int position, int most) {
    return tx.list(
        "select position, commit_id, person_id from kept_commit"
            + OWN
            + " and position < ? order by position desc limit ?",
        row ->
            new Move(row.getInt(1), new CommitId(row.getString(2)), row.getObject(3, UUID.class)),
        team.team(),
        url,
        position,
        most);
  }

  long bytes(Tx tx) {
    return tx.one(
        "select coalesce(sum(length(chunk)), 0) from kept_pack" + OWN,
        row -> row.getLong(1),
        team.team(),
        url);
  }

  private final class Chunks extends OutputStream {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final Tx tx;
    private final int position;
    private int part;

    Chunks(Tx tx, int position) {
      this.tx = tx;
      this.position = position;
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
          "insert into kept_pack (team_id, repository, position, part, chunk) values (?, ?, ?, ?, ?)",
          team.team(),
          url,
          position,
          part++,
          buffer.toByteArray());
      buffer.reset();
    }
  }
}
