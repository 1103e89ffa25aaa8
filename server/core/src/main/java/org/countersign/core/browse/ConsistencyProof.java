package org.countersign.core.browse;

import java.util.List;

/** Shows that the ledger under the checkpoint extends its first {@code oldSize} entries. */
public record ConsistencyProof(long oldSize, List<String> proof, String checkpoint) {}
