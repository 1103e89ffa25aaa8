package org.countersign.core.browse;

import java.util.List;

/** Leads from an entry's exact bytes to the root of the signed checkpoint. All are in base64. */
public record InclusionProof(
    long index, String entry, String leafHash, List<String> proof, String checkpoint) {}
