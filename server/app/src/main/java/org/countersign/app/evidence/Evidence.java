package org.countersign.app.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.people.People;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.witness.Cosignatures;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.EvidenceFile;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;

/** Writes evidence from the ledger alone, and hands out none that the verifier would reject. */
@Service
public final class Evidence {
  private final Ledger ledger;

  @Inject
  public Evidence(Ledger ledger) {
    this.ledger = ledger;
  }

  /** The file's text. A merge counts once its transaction has committed. */
  public String write(Tx tx, TeamId team, String teamName, String taskId) {
    return write(
        tx,
        team,
        teamName,
        taskId,
        actor ->
            People.idOf(actor)
                .flatMap(id ->
                    tx.first("select name from person where id = ?", row -> row.getString(1), id)));
  }

  /** For another organisation, which gets people's ids alone. */
  public String writeWithoutNames(Tx tx, TeamId team, String teamName, String taskId) {
    return write(tx, team, teamName, taskId, _ -> Optional.empty());
  }

  private String write(
      Tx tx,
      TeamId team,
      String teamName,
      String taskId,
      Function<String, Optional<String>> nameOf) {
    PublishedLedger published = ledger.published(tx, team);
    List<Entry> task = published.chain(Chains.task(taskId));
    if (task.stream().noneMatch(entry -> entry.kind().equals("merged"))) {
      throw Refusal.refused(
          "not-merged",
          "Task " + taskId + " has not been merged, so it has no evidence.",
          "Ask again once it is approved and merged.");
    }
    if (task.stream().anyMatch(entry -> !entry.data().path("same_files").booleanValue(true))) {
      throw Refusal.refused(
          "merged-otherwise",
          "The forge merged other files than those that passed the gate, so the task has no evidence.",
          "Check that commit yourself.");
    }
    SigningKey key = published.key();
    String file;
    try {
      file =
          new EvidenceFile(teamName, taskId, task, published.chain(Chains.AUTHORITY), nameOf)
              .write(
                  published.checkpoint(),
                  published::inclusionProof,
                  key,
                  new Cosignatures(tx, team).carried(published, published.size()));
    } catch (Unverifiable e) {
      throw unproved(taskId, List.of(e.getMessage()));
    }
    Verification verification = EvidenceVerifier.verify(file.getBytes(UTF_8), key.verifierKey());
    if (!verification.valid()) {
      throw unproved(taskId, verification.problems());
    }
    return file;
  }

  private static Refusal unproved(String taskId, List<String> problems) {
    return Refusal.refused(
        "evidence-incomplete",
        "The ledger does not prove the merge of task " + taskId + ". " + String.join(" ", problems),
        "Have an operator find out whether the ledger's rows were changed.");
  }
}
