package org.countersign.core.peer;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.countersign.core.Sha256;
import org.countersign.core.signature.SshKey;
import org.jspecify.annotations.Nullable;

/**
 * A team's public keys at one time, each as its tools print it. WOUF has only the first.
 *
 * @param signing the SSH key that signs envelopes
 * @param age the recipient to which bodies are encrypted
 * @param ledger verifies its evidence and checkpoints
 * @param witness verifies its cosignatures
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PublicKeys(
    String signing, @Nullable String age, @Nullable String ledger, @Nullable String witness) {
  private static final int DIGITS = 32;

  /** Whether a typed fingerprint is this one. Spaces count for nothing, nor the case of hex. */
  public static boolean alike(String fingerprint, String typed) {
    String bare = typed.replaceAll("[\\h\\v]", "");
    return fingerprint.startsWith("SHA256:")
        ? fingerprint.replace(" ", "").equals(bare)
        : fingerprint.replace(" ", "").equalsIgnoreCase(bare);
  }

  public SshKey signingKey() {
    return SshKey.parse(signing);
  }

  /**
   * What two leads compare: 128 bits over the name and every key. For WOUF, what {@code ssh-keygen
   * -l} prints.
   */
  public String fingerprint(String name) {
    if (ledger == null) {
      return signingKey().fingerprint();
    }
    String hex =
        Sha256.hex(
            String.join("\n", "countersign-fingerprint/1", name, signing, age, ledger, witness));
    return hex.substring(0, DIGITS).replaceAll("(.{4})(?=.)", "$1 ");
  }
}
