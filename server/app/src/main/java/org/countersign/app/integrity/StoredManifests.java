package org.countersign.app.integrity;

import jakarta.inject.Inject;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Rewrap;
import org.countersign.app.keys.Rewrapping;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.integrity.PinnedParts;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;

/** The manifests in the database, and the key that signs them. */
@Service
final class StoredManifests implements Rewrapping {
  private static final String KEY_NAME = "countersign/manifest";

  private final WrappingKeys keys;

  @Inject
  StoredManifests(WrappingKeys keys) {
    this.keys = keys;
  }

  @Override
  public void rewrap(Tx tx) {
    Rewrap.table(
        tx,
        keys,
        "manifest_key",
        "wrapped",
        _ -> new Rewrap.Binding(KeyPurpose.SIGNING, context(tx)));
  }

  /** 0 if there is none. */
  int lastNumber(Tx tx) {
    return tx.one("select coalesce(max(number), 0) from manifest", row -> row.getInt(1));
  }

  Optional<String> envelope(Tx tx) {
    return tx.first(
        "select envelope from manifest order by number desc limit 1", row -> row.getString(1));
  }

  /** Empty if the last one is not what the server signed under its number. */
  Optional<PinnedParts.Opened> last(Tx tx) {
    try {
      return envelope(tx)
          .flatMap(envelope -> key(tx).map(key -> PinnedParts.open(envelope, key.verifierKey())))
          .filter(opened -> opened.manifest().number() == lastNumber(tx));
    } catch (Unverifiable forged) {
      return Optional.empty();
    }
  }

  /** Returns its digest. */
  String add(Tx tx, PinnedParts manifest) {
    SigningKey key = key(tx).orElseGet(() -> newKey(tx));
    String envelope = manifest.sign(key);
    tx.update("insert into manifest (number, envelope) values (?, ?)", manifest.number(), envelope);
    return PinnedParts.open(envelope, key.verifierKey()).digest();
  }

  /** Empty if there is none that opens. */
  Optional<SigningKey> key(Tx tx) {
    try {
      return tx.first(
              "select key_id, wrapped from manifest_key",
              row -> new Wrapped(row.getString(1), row.getBytes(2)))
          .map(wrapped ->
              SigningKey.fromSeed(KEY_NAME, keys.unwrap(KeyPurpose.SIGNING, wrapped, context(tx))));
    } catch (Refusal lost) {
      return Optional.empty();
    }
  }

  private SigningKey newKey(Tx tx) {
    SigningKey key = SigningKey.generate(KEY_NAME);
    Wrapped wrapped = keys.wrap(KeyPurpose.SIGNING, key.seed(), context(tx));
    tx.update(
        "insert into manifest_key (key_id, wrapped) values (?, ?) on conflict (organisation_id) do update set (key_id, wrapped) = (excluded.key_id, excluded.wrapped)",
        wrapped.keyId(),
        wrapped.bytes());
    return key;
  }

  private static String context(Tx tx) {
    return "manifest-key/" + tx.organisation();
  }
}
