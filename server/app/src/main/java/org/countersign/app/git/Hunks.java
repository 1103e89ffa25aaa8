package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;

/** Compares two texts that are in no repository. */
public final class Hunks {
  private Hunks() {}

  /** As in a unified diff. Empty if they are the same. */
  public static String between(String before, String after) {
    RawText old = new RawText(before.getBytes(UTF_8));
    RawText now = new RawText(after.getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DiffFormatter hunks = new DiffFormatter(out)) {
      hunks.format(new HistogramDiff().diff(RawTextComparator.DEFAULT, old, now), old, now);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }
}
