package org.countersign.core.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/** One team's card, with the key that signs it. */
record Cards(SigningKey key, PeerCard card) {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  static Cards of(String name) {
    return of(name, 1, SigningKey.generate("countersign/" + name).verifierKey().toString());
  }

  private static Cards of(String name, int issue, String ledger) {
    SigningKey key = SigningKey.generate(name);
    PublicKeys keys =
        new PublicKeys(
            SshSignature.publicKeyLine(key.verifierKey()),
            AgeIdentity.generate().recipient().toString(),
            ledger,
            new WitnessKey(SigningKey.generate(name).verifierKey()).toString());
    return new Cards(key, new PeerCard(name, issue, keys, "https://example.org/inbox", null));
  }

  static void refuses(String code, ThrowingCallable act) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  /** The same team's next card, with new keys. */
  Cards next() {
    return of(card.name(), card.issue() + 1, card.keys().ledger());
  }

  String text() {
    return card.signedBy(key);
  }

  SshKey signer() {
    return card.keys().signingKey();
  }

  Peer comparedOver(@Nullable Peer before) {
    return KeyRing.paired(
        before, Introduction.read(text(), null), TermsForm.defaults(Dialect.COUNTERSIGN, NOW), NOW);
  }

  Peer handOver(Peer peer, Cards to) {
    return KeyRing.handedOver(peer, signer().fingerprint(), to.card(), NOW);
  }
}
