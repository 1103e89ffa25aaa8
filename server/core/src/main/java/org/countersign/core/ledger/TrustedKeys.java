package org.countersign.core.ledger;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * What an auditor got by a route that they trust: one key of a team, or the file that {@code ledger
 * key --all} prints. Only that file can say that a key is revoked, as its thief would not.
 */
public final class TrustedKeys {
  public static final int MAX_BYTES = 32 << 20;

  private static final String REVOKED = "revoked ";
  private static final String MERGED = "merged ";
  private static final Pattern LEAF_HASH = Pattern.compile("[0-9a-f]{64}");

  private final Set<VerifierKey> good = new LinkedHashSet<>();
  private final Set<VerifierKey> revoked = new LinkedHashSet<>();
  private final Set<String> merges = new LinkedHashSet<>();

  private TrustedKeys() {}

  public static TrustedKeys of(VerifierKey key) {
    return ofAll(List.of(key));
  }

  public static TrustedKeys ofAll(List<VerifierKey> keys) {
    TrustedKeys trusted = new TrustedKeys();
    trusted.good.addAll(keys);
    return trusted;
  }

  /** {@code merges} are the leaf hashes of the entries of the merges that a revoked key proved. */
  public static TrustedKeys of(KeyHistory history, List<Hash> merges) {
    TrustedKeys trusted = new TrustedKeys();
    for (KeyHistory.Key key : history.keys().reversed()) {
      (key.revoked() ? trusted.revoked : trusted.good).add(key.key());
    }
    merges.forEach(merge -> trusted.merges.add(merge.hex()));
    return trusted;
  }

  /** Reads what {@link #lines} wrote. Blank lines, and those that start with #, are passed over. */
  public static TrustedKeys parse(String text) {
    TrustedKeys trusted = new TrustedKeys();
    List<String> lines = text.replace('\uFEFF', ' ').lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        trusted.add(lines.get(i));
      } catch (Refusal e) {
        throw bad((lines.size() > 1 ? "Line " + (i + 1) + ": " : "") + e.reason());
      }
    }
    if (trusted.good.isEmpty() && trusted.revoked.isEmpty()) {
      throw bad("It holds no verifier key.");
    }
    return trusted;
  }

  public List<VerifierKey> unrevoked() {
    return good.stream().filter(key -> !revoked.contains(key)).toList();
  }

  /** The lines of the key file, the current key first. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    good.forEach(key -> lines.add(key.toString()));
    revoked.forEach(key -> lines.add(REVOKED + key));
    merges.forEach(merge -> lines.add(MERGED + merge));
    return lines;
  }

  /**
   * Requires that a file which the history's current key signed is the team's, and returns what the
   * auditor should be told. {@code what} starts the sentence that names a fault.
   */
  public List<String> require(KeyHistory history, String what) {
    KeyHistory.Key anchor = anchor(history, what);
    String id = anchor.key().id();
    if (revoked.contains(anchor.key())) {
      throw new Unverifiable(
          "%s rests on the revoked key %s, and its thief could have written it. Ask the team for it again."
              .formatted(what, id));
    }
    return anchor.revoked()
        ? List.of(
            "The key %s, which you gave, has been revoked. Get the team's keys again, with `ledger key --all`."
                .formatted(id))
        : List.of();
  }

  /**
   * The same for evidence. That of a revoked key passes if the key file lists its {@code merged}
   * entry, whose hash covers every entry that the merge rests on.
   */
  public List<String> require(KeyHistory history, Hash merged, String what) {
    VerifierKey anchor = anchor(history, what).key();
    if (revoked.contains(anchor) && merges.contains(merged.hex())) {
      return List.of(
          "The key %s has been revoked. Your key file vouches for this merge's entries, but not for the file's checkpoint or the team's name."
              .formatted(anchor.id()));
    }
    return require(history, what);
  }

  /** Requires that the auditor holds one of these keys, whether revoked or not. */
  public void requireKnown(KeyHistory history, String what) {
    anchor(history, what);
  }

  /** The newest key that the auditor knows. It vouches for those before it and those after. */
  private KeyHistory.Key anchor(KeyHistory history, String what) {
    return history.keys().reversed().stream()
        .filter(key -> good.contains(key.key()) || revoked.contains(key.key()))
        .findFirst()
        .orElseThrow(() ->
            new Unverifiable(
                what
                    + " is not signed by this key. Check that it is the key of the right team. A"
                    + " file from before a rotation needs the older key, which `ledger key --all`"
                    + " prints."));
  }

  private void add(String line) {
    if (line.startsWith(REVOKED)) {
      revoked.add(VerifierKey.parse(line.substring(REVOKED.length())));
    } else if (line.startsWith(MERGED)) {
      String hash = line.substring(MERGED.length()).strip();
      if (!LEAF_HASH.matcher(hash).matches()) {
        throw bad("This is not the hash of an entry.");
      }
      merges.add(hash);
    } else if (!line.isEmpty() && !line.startsWith("#")) {
      good.add(VerifierKey.parse(line));
    }
  }

  private static Refusal bad(String reason) {
    return Refusal.badInput(
        "bad-verifier-key",
        reason,
        "Use what `countersign ledger key --team TEAM` prints, with or without --all.");
  }
}
