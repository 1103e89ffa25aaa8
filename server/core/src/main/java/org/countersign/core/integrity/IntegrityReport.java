package org.countersign.core.integrity;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one replica found.
 *
 * @param manifest none if there is none that counts
 * @param parts how many it found
 * @param difference a digest of the manifest and of all that was found, which recording anew names
 * @param tagged the images that are named by a tag, so that their pin says nothing of their content
 */
public record IntegrityReport(
    @Nullable InForce manifest,
    Instant checkedAt,
    int parts,
    List<Deviation> findings,
    String difference,
    List<String> tagged) {
  /** The manifest that the parts were held against. */
  public record InForce(int number, String digest, Instant recordedAt) {}

  /** The pins that a new manifest would lose. */
  public List<String> lostPins() {
    return findings.stream().filter(Deviation::dropsAPin).map(Deviation::part).toList();
  }
}
