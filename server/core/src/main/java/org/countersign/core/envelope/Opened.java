package org.countersign.core.envelope;

import org.countersign.core.signature.SshKey;

/** An envelope that has passed every check, and the key that signed it. */
public record Opened(Envelope envelope, SshKey signer, boolean encrypted) {}
