package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * The keys of one ledger, folded from its key entries in their order. It shows that they follow
 * from each other. Whether they are the team's is for {@link TrustedKeys} to say.
 */
public final class KeyHistory {
  public static final String CREATED = "key-created";
  public static final String ROTATED = "key-rotated";
  public static final String REVOKED = "key-revoked";

  private static final Set<String> KINDS = Set.of(CREATED, ROTATED, REVOKED);
  private static final String PROOF_DOMAIN = "countersign-key-rotation/1\0";

  /** A key signs from entry {@code firstIndex} up to and including the rotation that retires it. */
  public record Key(VerifierKey key, long firstIndex, boolean revoked) {}

  private final List<Key> keys;
  private final long lastChange;

  private KeyHistory(List<Key> keys, long lastChange) {
    this.keys = keys;
    this.lastChange = lastChange;
  }

  /** Starts from the bytes of entry 0, which the key that it names has signed. */
  public static KeyHistory start(byte[] first) {
    Entry entry = Entry.parse(first, 0);
    if (!entry.kind().equals(CREATED) || !entry.chain().equals(Chains.AUTHORITY)) {
      throw new Unverifiable("Entry 0 does not create a key.");
    }
    VerifierKey key = named(entry, "ledger_key");
    Entry.open(first, 0, key);
    return new KeyHistory(List.of(new Key(key, 0, false)), 0);
  }

  public static boolean isKeyEntry(Act entry) {
    return KINDS.contains(entry.kind());
  }

  /**
   * The history once this entry is on record: the same, unless it is a key entry. Those have their
   * signature checked here.
   */
  public KeyHistory after(Entry entry) {
    if (!isKeyEntry(entry)) {
      return this;
    }
    if (entry.kind().equals(CREATED)
        || entry.index() <= lastChange
        || !entry.chain().equals(Chains.AUTHORITY)) {
      throw new Unverifiable("Entry " + entry.index() + " changes a key, but is out of place.");
    }
    open(entry.bytes(), entry.index());
    return new KeyHistory(
        entry.kind().equals(ROTATED) ? rotated(entry) : revoked(entry), entry.index());
  }

  /** Oldest first. */
  public List<Key> keys() {
    return keys;
  }

  public VerifierKey current() {
    return keys.getLast().key();
  }

  /** The key that signs entry {@code index}, and the checkpoint over that many entries. */
  public VerifierKey signerOf(long index) {
    return keys.reversed().stream()
        .filter(key -> key.firstIndex() <= index)
        .findFirst()
        .orElseThrow()
        .key();
  }

  /** Reads the bytes if they were signed as entry {@code index} by the key of that place. */
  public Entry open(byte[] bytes, long index) {
    return Entry.open(bytes, index, signerOf(index));
  }

  /** Reads a checkpoint of any age, if the key of its size signed it. */
  public Checkpoint openCheckpoint(String note) {
    return Checkpoint.open(note, signerOf(Checkpoint.claimedBy(note).size()));
  }

  /**
   * The data of a rotation at {@code index}, after {@code previous} in the authority chain. In it
   * the new key signs for this place and this past, so that whoever trusts it can trust the old.
   */
  public Map<String, String> rotation(long index, Hash previous, SigningKey next) {
    byte[] proof = next.sign(proved(index, previous.hex(), next.verifierKey()));
    return Map.of("ledger_key", next.verifierKey().toString(), "proof", StrictBase64.encode(proof));
  }

  /** The data of the revocation of a retired key. */
  public static Map<String, String> revocation(VerifierKey key) {
    return Map.of("revoked_key", key.toString());
  }

  private List<Key> rotated(Entry entry) {
    String what = "Entry " + entry.index();
    VerifierKey next = named(entry, "ledger_key");
    if (!next.name().equals(current().name())
        || keys.stream().anyMatch(known -> known.key().id().equals(next.id()))) {
      throw new Unverifiable(what + " rotates to a key of another ledger, or to a used one.");
    }
    byte[] proof =
        StrictBase64.decode(new StrictJson(entry.data(), what).text("proof"), what + "'s proof");
    if (!next.verifies(proved(entry.index(), entry.previous().orElse(""), next), proof)) {
      throw new Unverifiable(what + " rotates to a key that did not agree to it.");
    }
    return Stream.concat(keys.stream(), Stream.of(new Key(next, entry.index() + 1, false)))
        .toList();
  }

  private List<Key> revoked(Entry entry) {
    VerifierKey revoked = named(entry, "revoked_key");
    if (revoked.equals(current())
        || keys.stream().noneMatch(known -> known.key().equals(revoked) && !known.revoked())) {
      throw new Unverifiable("Entry " + entry.index() + " revokes a key that is not retired.");
    }
    return keys.stream()
        .map(known ->
            known.key().equals(revoked) ? new Key(revoked, known.firstIndex(), true) : known)
        .toList();
  }

  private byte[] proved(long index, String previous, VerifierKey next) {
    Map<String, ?> place =
        Map.of(
            "index",
            index,
            "previous",
            previous,
            "old_key",
            current().toString(),
            "new_key",
            next.toString());
    return org.bouncycastle.util.Arrays.concatenate(
        PROOF_DOMAIN.getBytes(UTF_8), CanonicalJson.bytes(Json.MAPPER.valueToTree(place)));
  }

  private static VerifierKey named(Entry entry, String member) {
    String what = "Entry " + entry.index();
    try {
      return VerifierKey.parse(new StrictJson(entry.data(), what).text(member));
    } catch (Refusal e) {
      throw new Unverifiable(what + " names no readable key.", e);
    }
  }
}
