package org.countersign.core.export;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.TextFile;

/** A checkpoint that an auditor has kept, and which a later ledger must extend. */
public record EarlierCheckpoint(String note, Checkpoint claimed) {
  private static final int LARGEST_FILE = 32 << 20;
  private static final int LONGEST_HEADER = 1 << 20;

  /** From a checkpoint, an evidence file or an export. Refuses a file that is none of them. */
  public static EarlierCheckpoint read(InputStream file, String fileName) throws IOException {
    try {
      // Mail adds spaces to the ends of lines.
      String note = note(file, fileName).replaceAll("(?m)[ \\t]+$", "");
      return new EarlierCheckpoint(note, Checkpoint.claimedBy(note));
    } catch (Unverifiable e) {
      throw Refusal.badInput(
          "bad-checkpoint",
          "%s holds no checkpoint. %s".formatted(fileName, e.getMessage()),
          "Give what `ledger checkpoint` printed, an evidence file, or an older export.");
    }
  }

  /** Requires that the ledger, which is verified, starts with the entries under this checkpoint. */
  void requireExtendedBy(Pass ledger) {
    if (!note.startsWith(ledger.keys().current().name() + "\n")) {
      throw new Unverifiable("The older checkpoint is that of another ledger.");
    }
    if (claimed.size() > ledger.computed().size()) {
      throw new Unverifiable(
          "The older checkpoint covers %d entries, and the export only %d. Either the export is the older of the two, or the ledger has lost its tail."
              .formatted(claimed.size(), ledger.computed().size()));
    }
    try {
      ledger.keys().openCheckpoint(note);
    } catch (Unverifiable e) {
      throw new Unverifiable(
          "The older checkpoint is not signed by the key that this ledger had at %d entries. It was changed, or the ledger has forked."
              .formatted(claimed.size()),
          e);
    }
    if (!claimed.root().equals(ledger.earlierRoot())) {
      throw new Unverifiable(
          "The ledger has forked: its first %d entries are not those of the older checkpoint. The team's key signed both, so keep both files."
              .formatted(claimed.size()));
    }
  }

  private static String note(InputStream file, String fileName) throws IOException {
    byte[] start = file.readNBytes(LONGEST_HEADER);
    try {
      return ExportFile.checkpointOf(new ByteArrayInputStream(start));
    } catch (Unverifiable noExport) {
      byte[] bytes =
          new SequenceInputStream(new ByteArrayInputStream(start), file)
              .readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new Unverifiable(
            "It is no export of this release, and too large for evidence.", noExport);
      }
      String text = TextFile.decode(bytes, fileName).strip();
      return text.startsWith("{") ? StrictJson.parse(text, "It").text("checkpoint") : text + "\n";
    }
  }
}
