package org.countersign.app.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.authority.Step;
import org.countersign.core.authority.Terms;
import org.countersign.core.danger.Danger;
import org.countersign.core.evidence.DangersFound;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.request.Deed;

/** Reads the people and texts behind a team's entries. */
public record Deeds(Tx tx, TeamId team) {
  public Deed of(Step<?> step, String text) {
    return told(step, text(step, text));
  }

  Deed told(Step<?> step, String text) {
    return new Deed(People.nameOf(tx, step.actor()), step.time(), step.entry().index(), text);
  }

  /** Empty if it has been erased, or is not the text that was signed. */
  public String text(Step<?> step, String name) {
    return text(step.entry().index(), name, step.entry().data().path(name).stringValue(""));
  }

  /**
   * The changes that a request asks about. Their list is a text of the task, and is erased with it.
   */
  public List<Danger> dangers(Terms terms) {
    if (!(terms instanceof Terms.Dangers asked)) {
      return List.of();
    }
    String list = text(asked.entry(), DangersFound.LIST, asked.list());
    return list.isEmpty()
        ? List.of()
        : Danger.marked(List.of(Json.MAPPER.readValue(list, Danger[].class)), asked.marks());
  }

  private String text(long leaf, String name, String digest) {
    return tx.first(
            "select salt, content from ledger_text where team_id = ? and leaf = ? and name = ?",
            row ->
                SaltedDigest.matches(digest, row.getBytes(1), row.getBytes(2))
                    ? new String(row.getBytes(2), UTF_8)
                    : "",
            team.team(),
            leaf,
            name)
        .orElse("");
  }
}
