package org.countersign.app.dependency;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.TeamRow;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.dependency.Gap;
import org.countersign.core.dependency.Inventory;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.Printable;

/** Where one repository's inventory is kept. That of another url or branch does not count. */
record InventoryRow(TeamId team, String teamName, RepositorySpec repository) {
  private static final String THIS = " where team_id = ? and origin = ?";

  static List<InventoryRow> of(Tx tx, List<TeamId> teams) {
    List<InventoryRow> rows = new ArrayList<>();
    for (TeamId team : teams) {
      TeamRow row = Access.row(tx, team);
      row.policy()
          .repositories()
          .forEach(repository -> rows.add(new InventoryRow(team, row.name(), repository)));
    }
    return rows;
  }

  /** Of the whole organisation. */
  static void keepOnly(Tx tx, List<InventoryRow> rows) {
    tx.update(
        "delete from dependency_inventory where team_id || origin <> all(string_to_array(?, ','))",
        rows.stream().map(row -> row.team.team() + row.origin()).collect(Collectors.joining(",")));
  }

  /** Whether it was due, and is now the holder's until the next time. */
  boolean claim(Tx tx, UUID holder, Instant now, Instant next) {
    return tx.update(
            """
            insert into dependency_inventory (team_id, repository, origin, due, holder) values (?, ?, ?, ?, ?)
            on conflict (organisation_id, team_id, repository) do update set due = excluded.due, holder = excluded.holder
            where dependency_inventory.due <= ? and dependency_inventory.origin = excluded.origin
            """,
            team.team(),
            repository.name(),
            origin(),
            next,
            holder,
            now)
        > 0;
  }

  void makeDue(Tx tx, Instant now) {
    tx.update("update dependency_inventory set due = ?" + THIS, now, team.team(), origin());
  }

  static void store(Tx tx, UUID holder, CommitId commit, Inventory inventory) {
    List<Gap> gaps = inventory.lastingGaps();
    List<Dependency> dependencies =
        inventory.dependencies().stream()
            .map(each -> new Dependency(each.name(), each.version(), each.file(), true))
            .distinct()
            .toList();
    tx.update(
        "update dependency_inventory set commit_id = ?, dependencies = ?, pinned = ?, unchecked = ?, gaps = ? where holder = ?",
        commit.hex(),
        Json.write(dependencies),
        dependencies.stream().filter(Dependency::pinned).map(Dependency::label).distinct().count(),
        gaps.size(),
        String.join("\n", Gap.sentences(gaps)),
        holder);
  }

  static void confirm(Tx tx, UUID holder, Instant time) {
    tx.update(
        "update dependency_inventory set read_at = ?, failure = null, holder = null where holder = ?",
        time,
        holder);
  }

  static void fail(Tx tx, UUID holder, String failure) {
    tx.update(
        "update dependency_inventory set failure = ?, holder = null where holder = ?",
        Printable.of(failure),
        holder);
  }

  InventoryLine line(Tx tx, Instant now) {
    return tx.first(
            "select commit_id, read_at, due <= ? or holder is not null, pinned, unchecked, gaps, failure from dependency_inventory"
                + THIS,
            row ->
                new InventoryLine(
                    teamName,
                    repository.name(),
                    row.getString(1),
                    row.getTimestamp(2) == null ? null : row.getTimestamp(2).toInstant(),
                    row.getBoolean(3),
                    row.getInt(4),
                    row.getInt(5),
                    row.getString(6).lines().toList(),
                    row.getString(7)),
            now,
            team.team(),
            origin())
        .orElseGet(() ->
            new InventoryLine(
                teamName, repository.name(), null, null, true, 0, 0, List.of(), null));
  }

  List<Dependency> dependencies(Tx tx) {
    return tx.first(
            "select dependencies from dependency_inventory" + THIS,
            row -> List.of(Json.read(row.getString(1), Dependency[].class)),
            team.team(),
            origin())
        .orElse(List.of());
  }

  private String origin() {
    return Sha256.hex(repository.name() + "\n" + repository.url() + "\n" + repository.branch());
  }
}
