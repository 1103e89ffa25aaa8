package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.countersign.core.Sha256;
import org.countersign.core.scan.Scanner;

/**
 * The lines that a base had, by which those of a new text are told from them. It keeps digests and
 * computes no diff, so it takes linear time and bounded memory. Past its limits, every line is new.
 */
final class KnownLines {
  private static final int MOST_LINES = 1 << 20;

  private interface Line {
    /** The seam stands for this line together with the one before it. */
    void take(int number, long digest, long seam);
  }

  /** So that nobody can prepare a line with the digest of another. */
  private static final byte[] SALT = new byte[16];

  static {
    new SecureRandom().nextBytes(SALT);
  }

  private long[] digests = new long[256];
  private int count;
  private boolean sorted;

  void learn(InputStream text) throws IOException {
    sorted = false;
    read(
        text,
        MOST_LINES - count / 2,
        (_, digest, seam) -> {
          if (count == digests.length) {
            digests = Arrays.copyOf(digests, 2 * count);
          }
          digests[count++] = digest;
          digests[count++] = seam;
        });
  }

  /** Two old lines that newly follow each other count too, since they may make a phrase. */
  Scanner.Added addedIn(InputStream text) throws IOException {
    if (!sorted) {
      Arrays.sort(digests, 0, count);
      sorted = true;
    }
    BitSet oldLines = new BitSet();
    BitSet oldSeams = new BitSet();
    read(
        text,
        count == 0 ? 0 : MOST_LINES,
        (number, digest, seam) -> {
          oldLines.set(number, Arrays.binarySearch(digests, 0, count, digest) >= 0);
          oldSeams.set(number, Arrays.binarySearch(digests, 0, count, seam) >= 0);
        });
    return (first, last) ->
        last > MOST_LINES
            || !oldLines.get((int) first)
            || IntStream.rangeClosed((int) first + 1, (int) last)
                .anyMatch(line -> !oldSeams.get(line));
  }

  private static void read(InputStream text, int most, Line line) throws IOException {
    MessageDigest sha = Sha256.running();
    sha.update(SALT);
    byte[] block = new byte[8192];
    long before = 0;
    int number = 0;
    boolean ended = false;
    while (!ended && number < most) {
      int length = text.readNBytes(block, 0, block.length - 1);
      ended = length < block.length - 1;
      if (ended) {
        block[length++] = '\n';
      }
      int from = 0;
      for (int at = 0; at < length && number < most; at++) {
        // Without carriage returns, a change of line endings adds nothing.
        if (block[at] == '\n' || block[at] == '\r') {
          sha.update(block, from, at - from);
          from = at + 1;
        }
        if (block[at] == '\n') {
          long digest = ByteBuffer.wrap(sha.digest()).getLong();
          line.take(++number, digest, Long.rotateLeft(before, 1) * 31 + ~digest);
          before = digest;
          sha.update(SALT);
        }
      }
      sha.update(block, from, length - from);
    }
  }
}
