package org.countersign.app.team;

import java.util.List;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;

/** Policies, packs and peers, kept as JSON under the digest that the ledger records. */
public final class Frozen {
  private Frozen() {}

  /** Returns the digest. */
  public static String keep(Tx tx, TeamId team, Object value) {
    String content = Json.write(value);
    String digest = Sha256.hex(content);
    tx.update(
        "insert into frozen (team_id, digest, content) values (?, ?, ?) on conflict do nothing",
        team.team(),
        digest,
        content);
    return digest;
  }

  public static <T> T read(Tx tx, TeamId team, String digest, Class<T> type) {
    return tx.once(List.of(team, digest, type), type, () -> checked(tx, team, digest, type));
  }

  public static boolean isWhole(Tx tx, TeamId team, String digest) {
    return Sha256.hex(content(tx, team, digest)).equals(digest);
  }

  private static String content(Tx tx, TeamId team, String digest) {
    return tx.first(
            "select content from frozen where team_id = ? and digest = ?",
            row -> row.getString(1),
            team.team(),
            digest)
        .orElse("");
  }

  private static <T> T checked(Tx tx, TeamId team, String digest, Class<T> type) {
    String content = content(tx, team, digest);
    if (!Sha256.hex(content).equals(digest)) {
      throw Refusal.refused(
          "frozen-altered",
          "The stored policy or pack %s no longer matches its digest.".formatted(digest),
          "Restore the database from a backup.");
    }
    return Json.read(content, type);
  }
}
