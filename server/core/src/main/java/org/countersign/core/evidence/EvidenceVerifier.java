package org.countersign.core.evidence;

import static java.util.Comparator.comparingLong;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Entries;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.TextFile;
import org.countersign.core.witness.Cosigned;
import org.countersign.core.witness.WitnessKey;

/** Checks an evidence file with nothing but one of the team's verifier keys. */
public final class EvidenceVerifier {
  public static final int MAX_BYTES = 32 << 20;

  /** These are checked before anything is trusted, so their number bounds a stranger's work. */
  private static final int MAX_KEY_ENTRIES = 2000;

  private EvidenceVerifier() {}

  /** Whatever the bytes are, the answer is a verdict and never an exception. */
  public static Verification verify(byte[] evidence, VerifierKey key) {
    return verify(evidence, TrustedKeys.of(key));
  }

  /** The same with a key file, which may hold several keys and say that some are revoked. */
  public static Verification verify(byte[] evidence, TrustedKeys trusted) {
    return verify(evidence, trusted, Set.of());
  }

  /** With signers, each approval that the merge rests on must also be signed by one of them. */
  public static Verification verify(byte[] evidence, TrustedKeys trusted, Set<SshKey> signers) {
    return verify(evidence, trusted, signers, List.of());
  }

  /** Each witness must also have cosigned a checkpoint that covers the merge. */
  public static Verification verify(
      byte[] evidence, TrustedKeys trusted, Set<SshKey> signers, List<WitnessKey> witnesses) {
    try {
      return check(read(evidence), trusted, signers, witnesses);
    } catch (Unverifiable e) {
      return Verification.fails(List.of(e.getMessage()));
    } catch (RuntimeException e) {
      // Whoever holds the key can sign entries of any shape.
      return Verification.fails(List.of("An entry of the evidence lacks what its kind must hold."));
    }
  }

  /** The entries of a file that has been verified. */
  static List<Entry> entriesOf(byte[] verified) {
    return read(verified).objects("entries").stream()
        .map(item -> Entry.parse(bytes(item), item.count("index")))
        .toList();
  }

  private static StrictJson read(byte[] evidence) {
    if (evidence.length > MAX_BYTES) {
      throw new Unverifiable("The evidence is larger than " + (MAX_BYTES >> 20) + " MiB.");
    }
    StrictJson file;
    try {
      String text = TextFile.decode(evidence, "The evidence");
      if (text.startsWith("{\"format\":\"countersign-export/")) {
        throw new Unverifiable(
            "This is the export of a ledger. Check it with `countersign ledger verify`.");
      }
      file = StrictJson.parse(text, "The evidence");
    } catch (Refusal e) {
      throw new Unverifiable(e.reason(), e);
    }
    String format = file.text("format");
    if (!format.equals(EvidenceFile.FORMAT)) {
      throw new Unverifiable(
          format.startsWith("countersign-evidence/")
              ? "The evidence has a version that this release does not know: it reads "
                  + EvidenceFile.FORMAT
                  + ". Try a newer release."
              : "This is not Countersign evidence: its format is not " + EvidenceFile.FORMAT + ".");
    }
    return file;
  }

  private static Verification check(
      StrictJson file, TrustedKeys trusted, Set<SshKey> signers, List<WitnessKey> witnesses) {
    KeyHistory keys = keys(file, trusted);
    VerifierKey key = keys.current();
    Statement statement = Statement.open(file.object("statement").node(), key);
    Checkpoint checkpoint = checkpoint(file, statement, key);
    List<Entry> entries = entries(file, statement, checkpoint, keys);

    List<Entry> task = entries.stream().filter(entry -> !isAuthority(entry)).toList();

    Chains.requireWhole(Chains.task(statement.task()), task);

    Merge merge = Merge.in(task);
    List<Entry> all = entries.stream().filter(EvidenceVerifier::isAuthority).toList();
    List<Entry> authority = merge.pinned(all);
    Chains.requireWhole(Chains.AUTHORITY, authority);
    if (merge.chain().size() != task.size()
        || !all.stream().skip(authority.size()).allMatch(KeyHistory::isKeyEntry)) {
      throw new Unverifiable("The evidence holds entries that the merge does not rest on.");
    }
    if (authority.getFirst().index() != 0) {
      throw new Unverifiable("The authority chain does not start with the creation of its key.");
    }
    List<String> warnings = trusted.require(keys, merge.merged().leafHash(), "The evidence");
    if (!statement.task().equals(Acts.text(task.getFirst(), "task"))) {
      throw new Unverifiable("The task's submission names another task.");
    }
    if (!statement.commit().equals(merge.landed().hex())
        || !statement.repository().equals(merge.repository())) {
      throw new Unverifiable("The statement's subject is not the commit that was merged.");
    }
    merge.requireSameFiles();
    Replay replay = Replay.of(merge, authority);
    List<String> problems = replay.problems(merge);
    if (problems.isEmpty() && !signers.isEmpty()) {
      problems = replay.unsignedBy(signers);
    }
    if (!problems.isEmpty()) {
      return Verification.fails(problems);
    }
    return Verification.proves(
        merge.landed(),
        Stream.concat(warnings.stream(), Story.tell(statement, merge, replay).stream()).toList(),
        Stream.concat(
                Particulars.of(statement, merge, checkpoint, key).stream(),
                witnesses.stream().map(witness -> witnessed(file, witness, merge)))
            .toList(),
        Stream.concat(statement.doesNotProve().stream(), unjudged(authority)).toList());
  }

  private static Verification.Fact witnessed(StrictJson file, WitnessKey witness, Merge merge) {
    Cosigned.Witnessed seen =
        Cosigned.require(
            file,
            witness,
            merge.merged().index() + 1,
            "Have the team run `countersign peer witness ask PEER`, and write the evidence again once the witness has answered.");
    return new Verification.Fact(
        "Witness",
        "%s cosigned the first %d entries at %s"
            .formatted(seen.witness(), seen.size(), seen.time()));
  }

  private static Stream<String> unjudged(List<Entry> authority) {
    return authority.stream()
        .filter(entry -> !KeyHistory.isKeyEntry(entry) && !Entries.knows(entry.kind()))
        // An erasure changes no standing, and the use of its clearance has been judged.
        .filter(Acts.ofKind("erased").negate())
        .map(Entry::kind)
        .distinct()
        .map(
            "That the entries of the kind %s kept the rules. This release does not know it."
                ::formatted);
  }

  /** The keys that the file's own entries name, if the auditor holds one of them. */
  private static KeyHistory keys(StrictJson file, TrustedKeys trusted) {
    KeyHistory keys = null;
    int changes = 0;
    for (StrictJson item :
        file.objects("entries").stream().sorted(comparingLong(i -> i.count("index"))).toList()) {
      Entry entry = Entry.parse(bytes(item), item.count("index"));
      if (KeyHistory.isKeyEntry(entry) && ++changes > MAX_KEY_ENTRIES) {
        throw new Unverifiable("The evidence has more than " + MAX_KEY_ENTRIES + " key entries.");
      }
      if (keys != null) {
        keys = keys.after(entry);
      } else if (entry.index() == 0) {
        keys = KeyHistory.start(entry.bytes());
      }
    }
    if (keys == null) {
      throw new Unverifiable("The evidence lacks entry 0, which names the ledger's first key.");
    }
    trusted.requireKnown(keys, "The evidence");
    return keys;
  }

  private static Checkpoint checkpoint(StrictJson file, Statement statement, VerifierKey key) {
    String note = file.text("checkpoint");
    Checkpoint checkpoint = Checkpoint.open(note, key);
    if (!Sha256.hex(note).equals(statement.checkpointSha256())) {
      throw new Unverifiable("The checkpoint is not the one that the statement names.");
    }
    return checkpoint;
  }

  private static List<Entry> entries(
      StrictJson file, Statement statement, Checkpoint checkpoint, KeyHistory keys) {
    List<StrictJson> items = file.objects("entries");
    // Counted first, so that the signed list bounds the work.
    if (items.size() != statement.entries().size()) {
      throw new Unverifiable(
          "The statement lists %d entries, but the file holds %d."
              .formatted(statement.entries().size(), items.size()));
    }
    List<Entry> entries = items.stream().map(item -> included(item, checkpoint, keys)).toList();
    if (!entries.stream().map(Statement.Listed::of).toList().equals(statement.entries())) {
      throw new Unverifiable("The entries are not those that the statement lists, in its order.");
    }
    return entries;
  }

  private static Entry included(StrictJson item, Checkpoint checkpoint, KeyHistory keys) {
    long index = item.count("index");
    Entry entry = keys.open(bytes(item), index);
    List<Hash> proof =
        item.texts("proof").stream()
            .map(hash -> Hash.readBase64(hash, "A part of the proof of entry " + index))
            .toList();
    if (!MerkleProofs.provesInclusion(
        proof, entry.leafHash(), index, checkpoint.size(), checkpoint.root())) {
      throw new Unverifiable("The proof of entry " + index + " does not lead to the checkpoint.");
    }
    return entry;
  }

  private static byte[] bytes(StrictJson item) {
    return StrictBase64.decode(item.text("entry"), "Entry " + item.count("index"));
  }

  static boolean isAuthority(Entry entry) {
    return entry.chain().equals(Chains.AUTHORITY);
  }
}
