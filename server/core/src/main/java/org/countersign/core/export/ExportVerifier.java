package org.countersign.core.export;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Cosigned;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/**
 * Checks an export against its signed checkpoint, which covers every byte of every entry.
 *
 * @param signatures whether to check each entry's own signature and link too, which is far slower
 * @param witnesses each must have cosigned every entry, since an old cosignature would also fit a
 *     ledger that was rewritten after it
 */
public record ExportVerifier(
    TrustedKeys trusted,
    @Nullable EarlierCheckpoint since,
    boolean signatures,
    List<WitnessKey> witnesses) {
  private static final String UNWITNESSED =
      "Have the team run `countersign peer witness ask PEER`, and once the witness has answered, `countersign ledger export --witness PEER`.";

  public ExportVerifier(
      TrustedKeys trusted, @Nullable EarlierCheckpoint since, boolean signatures) {
    this(trusted, since, signatures, List.of());
  }

  /** The export. */
  public interface Source {
    InputStream open() throws IOException;

    /** A pipe does not. The place of an edit takes a second reading. */
    default boolean opensAgain() {
      return true;
    }
  }

  @FunctionalInterface
  public interface Progress {
    void at(long done, long total);
  }

  public ExportVerification verify(Source source, Progress progress) throws IOException {
    try {
      Pass pass = pass(source, signatures ? new Signatures() : (_, _, _, _) -> {}, progress);
      boolean searched = signatures || source.opensAgain();
      if (!pass.givesTheRoot() && !signatures && searched) {
        pass(source, new Suspects(), progress);
      }
      var _ = EntryCheck.on(1, () -> pass.keys().openCheckpoint(pass.note()));
      if (!pass.givesTheRoot()) {
        throw new Unverifiable(
            "The entries do not give the checkpoint's root. "
                + (searched
                    ? "None was edited, so some are from another version of this ledger."
                    : "To learn which was edited, give the export as a file."));
      }
      List<String> warnings = trusted.require(pass.keys(), "The export");
      if (since != null) {
        since.requireExtendedBy(pass);
      }
      return new ExportVerification(
          true,
          List.of(),
          warnings,
          pass.keys().current().name(),
          pass.computed().size(),
          pass.computed().root().base64(),
          signatures,
          since == null ? null : since.claimed().size(),
          witnesses.stream()
              .map(witness ->
                  Cosigned.require(pass.header(), witness, pass.computed().size(), UNWITNESSED))
              .toList());
    } catch (Unverifiable e) {
      return ExportVerification.fails(e.getMessage());
    }
  }

  private Pass pass(Source source, EntryCheck check, Progress progress) throws IOException {
    try (InputStream in = source.open()) {
      return Pass.over(in, trusted, check, since == null ? -1 : since.claimed().size(), progress);
    }
  }
}
