package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.jspecify.annotations.Nullable;

/** Shows changes as text. Attributes play no part, so a repository cannot hide a change. */
final class Patches {
  static final int LONGEST_PATCH = 512 << 10;
  static final int LONGEST_TOTAL = 4 << 20;
  private static final int LARGEST_FILE = 8 << 20;
  private static final int MOST_COMPARED_BYTES = 128 << 20;
  private static final int SNIFFED_BYTES = 8000;
  private static final int MOST_LINES_FOR_MYERS = 10_000;
  private static final Pattern ASCII_RUN = Pattern.compile("[ -~]{16}");

  /** One side of a change. UTF-16 has been recoded as UTF-8. */
  private record Side(RawText text, boolean binary, boolean tooLarge, boolean utf16) {
    static final Side ABSENT = new Side(RawText.EMPTY_TEXT, false, false, false);
  }

  private final Contents contents;
  private final Trees trees;
  private int room = LONGEST_TOTAL;
  private long compared;

  Patches(Contents contents) {
    this.contents = contents;
    trees = contents.trees();
  }

  /** The fallback for repetitive text takes quadratic time, so long files do without it. */
  static HistogramDiff algorithm(RawText... texts) {
    HistogramDiff algorithm = new HistogramDiff();
    if (Arrays.stream(texts).anyMatch(text -> text.size() > MOST_LINES_FOR_MYERS)) {
      algorithm.setFallbackAlgorithm(null);
    }
    return algorithm;
  }

  Diff diff(CommitId base, CommitId head) throws IOException {
    List<Diff.File> files = new ArrayList<>();
    List<Trees.Difference> change = trees.differences(trees.of(base), trees.of(head));
    contents.prepare(change, LARGEST_FILE);
    for (Trees.Difference difference : change) {
      files.add(file(difference));
    }
    return new Diff(base, head, List.copyOf(files));
  }

  private Diff.File file(Trees.Difference difference) throws IOException {
    Change change = difference.change();
    Side before = side(difference.before());
    Side after = side(difference.after());
    boolean binary = difference.after() == null ? before.binary() : after.binary();
    if (binary || after.tooLarge()) {
      return file(change, binary, new EditList(), "", !binary);
    }
    // An old side that cannot be shown counts as empty, so the new text is shown whole.
    RawText a = before.text();
    RawText b = after.text();
    EditList edits = algorithm(a, b).diff(RawTextComparator.DEFAULT, a, b);
    ByteArrayOutputStream hunks = new ByteArrayOutputStream();
    try (DiffFormatter formatter = new DiffFormatter(hunks)) {
      formatter.format(edits, a, b);
    }
    int limit = Math.min(LONGEST_PATCH, room);
    byte[] start = Arrays.copyOf(hunks.toByteArray(), Math.min(hunks.size(), limit));
    String patch = Names.decode(start).replace("\0", "\\x00");
    if (change.kind() == Diff.Change.MODIFIED && before.utf16() != after.utf16()) {
      patch += after.utf16() ? "\\ The file is now UTF-16\n" : "\\ The file is no longer UTF-16\n";
    }
    boolean cut = hunks.size() > limit || patch.length() > limit;
    if (cut) {
      patch = patch.substring(0, patch.lastIndexOf('\n', limit - 1) + 1);
    }
    room -= patch.length();
    return file(change, false, edits, patch, cut || before.tooLarge());
  }

  private static Diff.File file(
      Change change, boolean binary, EditList edits, String patch, boolean truncated) {
    return new Diff.File(
        change.path(),
        change.kind(),
        change.oldMode(),
        change.newMode(),
        binary,
        edits.stream().mapToInt(Edit::getLengthB).sum(),
        edits.stream().mapToInt(Edit::getLengthA).sum(),
        patch,
        truncated);
  }

  private Side side(@Nullable Entry entry) throws IOException {
    if (entry == null) {
      return Side.ABSENT;
    }
    if (entry.isSubmodule()) {
      return new Side(
          new RawText(Names.bytes("Subproject commit " + entry.id().name() + "\n")),
          false,
          false,
          false);
    }
    if (contents.lacks(entry)) {
      return new Side(RawText.EMPTY_TEXT, false, true, false);
    }
    long size = contents.size(entry);
    if (size > LARGEST_FILE || compared + size > MOST_COMPARED_BYTES) {
      try (InputStream in = contents.open(entry)) {
        return new Side(RawText.EMPTY_TEXT, isBinary(in.readNBytes(SNIFFED_BYTES)), true, false);
      }
    }
    compared += size;
    byte[] bytes = contents.bytes(entry);
    String wide = asUtf16(bytes);
    if (wide != null) {
      return new Side(new RawText(wide.getBytes(UTF_8)), false, false, true);
    }
    boolean binary = isBinary(bytes);
    return new Side(binary ? RawText.EMPTY_TEXT : new RawText(bytes), binary, false, false);
  }

  /** A script that only begins with a byte order mark must not be shown as Chinese. */
  private static @Nullable String asUtf16(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
    if ((mark != 0xfeff && mark != 0xfffe) || ASCII_RUN.matcher(Names.raw(bytes)).find()) {
      return null;
    }
    try {
      return UTF_16.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  /** Git takes one NUL for binary, which would let one byte hide a file from its reviewer. */
  private static boolean isBinary(byte[] bytes) {
    int controls = 0;
    boolean nul = false;
    for (byte b : bytes) {
      nul |= b == 0;
      if (b >= 0 && b < ' ' && (b < '\t' || b > '\r') && b != 0x1b) {
        controls++;
      }
    }
    return nul && controls > 1 + bytes.length / 32;
  }
}
