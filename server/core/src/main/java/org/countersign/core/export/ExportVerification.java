package org.countersign.core.export;

import java.util.List;
import org.countersign.core.witness.Cosigned;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on an export. Only a valid one has an origin, a size and a root, which is in base64.
 *
 * @param signaturesChecked whether each entry's own signature and link was checked too
 * @param sinceSize the size of the older checkpoint that the ledger extends
 * @param witnessed one for each witness that was demanded
 */
public record ExportVerification(
    boolean valid,
    List<String> problems,
    List<String> warnings,
    @Nullable String origin,
    @Nullable Long size,
    @Nullable String root,
    boolean signaturesChecked,
    @Nullable Long sinceSize,
    List<Cosigned.Witnessed> witnessed) {
  static ExportVerification fails(String problem) {
    return new ExportVerification(
        false, List.of(problem), List.of(), null, null, null, false, null, List.of());
  }
}
