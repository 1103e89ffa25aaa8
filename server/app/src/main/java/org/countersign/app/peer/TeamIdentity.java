package org.countersign.app.peer;

import java.util.List;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.signature.SigningKey;

/**
 * A team's name among its peers, with its private keys.
 *
 * @param signingKey signs envelopes and the card
 * @param witnessKey cosigns the peers' checkpoints
 * @param ageKeys newest first: what was encrypted to an earlier one can still be opened
 */
public record TeamIdentity(
    String name, SigningKey signingKey, SigningKey witnessKey, List<AgeIdentity> ageKeys) {}
