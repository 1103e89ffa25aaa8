package org.countersign.core.peer;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A team as its peers know it.
 *
 * @param card what a Countersign peer is given
 * @param allowedSigners the line for a WOUF peer's team/federation/allowed_signers
 * @param sshFingerprint what a WOUF peer compares
 */
public record IdentityView(
    String name,
    String fingerprint,
    String card,
    PublicKeys keys,
    String allowedSigners,
    String sshFingerprint,
    @Nullable String inbox,
    @Nullable String mailbox,
    Instant since) {}
