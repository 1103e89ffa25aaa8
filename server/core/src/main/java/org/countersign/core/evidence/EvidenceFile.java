package org.countersign.core.evidence;

import static java.util.Comparator.comparingLong;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.witness.Cosigned;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the evidence of a merged task.
 *
 * @param nameOf gives the name of a person that an entry has as its actor, if it is known
 */
public record EvidenceFile(
    String team,
    String task,
    List<Entry> taskChain,
    List<Entry> authorityChain,
    Function<String, Optional<String>> nameOf) {
  static final String FORMAT = "countersign-evidence/1";

  private static final List<String> DOES_NOT_PROVE =
      List.of(
          "That the change is correct or harmless. A gate checks only what it was written to"
              + " check, and a bot's review can be wrong.",
          "That a person read the change, or who held their sign-in. The ledger has ids: names are the server's word when it wrote this file.",
          "Anything against whoever holds the team's signing key, who can sign any story. Only an approver's own SSH signature is beyond them.",
          "That the times are true. They come from the server's clock.",
          "What the commits contain. This file holds their ids, and git holds the rest.",
          "That the commit is still on the branch, or that nothing else reached the branch.",
          "That a bot ran the model that it names, or what that model was sent.",
          "What was in a sandbox. The local runner's image digest covers the host's list of packages, and not its files or a toolchain.",
          "That the ledger has no other version. Compare the checkpoint with one that you got by"
              + " another route.");

  private static final String GRANT =
      "That the repository's owner granted access and had no halt open. That is in the owner's ledger.";

  /** The file's text. {@code proofs} gives an index's inclusion proof for the signed checkpoint. */
  public String write(String checkpoint, LongFunction<List<Hash>> proofs, SigningKey key) {
    return write(checkpoint, proofs, key, List.of());
  }

  /** The same, with those of the cosigned checkpoints that cover the merge. */
  public String write(
      String checkpoint, LongFunction<List<Hash>> proofs, SigningKey key, List<Cosigned> cosigned) {
    Merge merge = Merge.in(taskChain);
    List<Entry> pinned = merge.pinned(authorityChain);
    // Later key entries lead from the keys of the merge to the one that signs this file.
    Stream<Entry> laterKeys =
        authorityChain.stream().skip(pinned.size()).filter(KeyHistory::isKeyEntry);
    List<Entry> entries =
        Stream.concat(Stream.concat(pinned.stream(), laterKeys), merge.chain().stream())
            .sorted(comparingLong(Entry::index))
            .toList();
    Statement statement =
        new Statement(
            merge.landed().hex(),
            merge.repository(),
            team,
            task,
            Sha256.hex(checkpoint),
            entries.stream().map(Statement.Listed::of).toList(),
            people(entries),
            Stream.concat(
                    DOES_NOT_PROVE.stream(),
                    new TaskChain(taskChain).crossesTeams() ? Stream.of(GRANT) : Stream.empty())
                .toList());
    ObjectNode file = assemble(statement, checkpoint, entries, proofs, key);
    Cosigned.addTo(
        file,
        cosigned.stream()
            .filter(each -> Checkpoint.claimedBy(each.checkpoint()).size() > merge.merged().index())
            .toList());
    return file.toPrettyString() + "\n";
  }

  private Map<String, String> people(List<Entry> entries) {
    Map<String, String> people = new HashMap<>();
    entries.stream()
        .map(Entry::actor)
        .distinct()
        .forEach(actor -> nameOf.apply(actor).ifPresent(name -> people.put(actor, name)));
    return people;
  }

  static ObjectNode assemble(
      Statement statement,
      String checkpoint,
      List<Entry> entries,
      LongFunction<List<Hash>> proofs,
      SigningKey key) {
    ObjectNode file = Json.MAPPER.createObjectNode().put("format", FORMAT);
    file.set("statement", statement.sign(key));
    ArrayNode list = file.put("checkpoint", checkpoint).putArray("entries");
    for (Entry entry : entries) {
      ArrayNode proof =
          list.addObject()
              .put("index", entry.index())
              .put("entry", StrictBase64.encode(entry.bytes()))
              .putArray("proof");
      proofs.apply(entry.index()).forEach(hash -> proof.add(hash.base64()));
    }
    return file;
  }
}
