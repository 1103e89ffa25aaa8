package org.countersign.core.scan;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Scans one text at a time, in linear time and bounded memory. Threads may share it. */
public final class Scanner {
  private static final int BLOCK = 32 * 1024;

  /** The lines that a change adds, numbered from 1 as git does: by line feeds alone. */
  @FunctionalInterface
  public interface Added {
    /** Whether any line from the first to the last is new. */
    boolean anyOf(long first, long last);
  }

  private static final Added ALL = (_, _) -> true;

  private final Fingerprints fingerprints;
  private final int block;

  /** Its fingerprints may be published, so they leave out every value that could be guessed. */
  public Scanner() {
    this(new Fingerprints(null), BLOCK);
  }

  /** Its fingerprints bind each finding's text, as an exemption needs. The key must stay secret. */
  public Scanner(byte[] key) {
    this(new Fingerprints(key.clone()), BLOCK);
  }

  Scanner(Fingerprints fingerprints, int block) {
    this.fingerprints = fingerprints;
    this.block = block;
  }

  public Scan scan(String path, byte[] bytes) {
    try {
      return scan(path, new ByteArrayInputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The path names the findings, and its ending tells a table or source code from other text. */
  public Scan scan(String path, InputStream in) throws IOException {
    return scan(path, in, ALL);
  }

  /**
   * Reads the whole new text, and keeps the findings that touch an added line. Git has no lines for
   * binary files and UTF-16, so those are judged whole.
   */
  @SuppressWarnings("ReferenceEquality")
  public Scan scan(String path, InputStream in, Added added) throws IOException {
    Source source = Source.of(in);
    Added judged = source.hasGitLines() ? added : ALL;
    Findings findings = new Findings(path, fingerprints, judged, source.binary());
    Window window = new Window(Format.of(path), findings);
    Folding folding = new Folding(window, findings, source.binary(), judged == ALL);
    Pass pass = new Pass(window, source.binary(), 0);
    byte[] bytes = new byte[block + Folding.LONGEST_CHARACTER];
    int kept = 0;
    for (int read; (read = source.utf8().readNBytes(bytes, kept, block)) > 0; ) {
      int used = folding.fold(bytes, kept + read, false);
      kept += read - used;
      System.arraycopy(bytes, used, bytes, 0, kept);
      pass.advance(false);
    }
    folding.fold(Arrays.copyOf(bytes, kept), kept, true);
    pass.advance(true);
    return findings.result();
  }

  /** Lets one finding stand for all of its rule in exactly the content with this id. */
  public Finding forWholeFile(Finding first, String contentId) {
    String fingerprint = fingerprints.of(first.path(), first.rule(), contentId, contentId, "");
    return new Finding(first.path(), first.line(), first.rule(), first.severity(), fingerprint);
  }

  /** Whether a file of this name is read as a table, whose cells may be formulas. */
  public static boolean isTable(String path) {
    return Format.of(path) == Format.TABLE;
  }

  /** Stands for a file or folder that could not be read, so that the verdict is no PASS. */
  public Finding unreadable(String path) {
    return new Finding(
        path,
        1,
        Rule.UNREADABLE,
        Severity.MEDIUM,
        fingerprints.of(path, Rule.UNREADABLE, "", "", ""));
  }
}
