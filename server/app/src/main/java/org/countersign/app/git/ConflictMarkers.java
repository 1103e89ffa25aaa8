package org.countersign.app.git;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.CommitId;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.merge.MergeChunk;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** Writes conflict markers, and finds those that were left in. */
final class ConflictMarkers {
  /** Not the line of equals signs, which is also how Markdown underlines a heading. */
  private static final Pattern MARKER = Pattern.compile("(?md)^(<{7}|>{7})( |\\r?$)");

  private ConflictMarkers() {}

  /** The merged text, with every line's bytes as they were. */
  static byte[] format(Iterable<MergeChunk> chunks, List<RawText> texts) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (MergeChunk chunk : chunks) {
      RawText text = texts.get(chunk.getSequenceIndex());
      switch (chunk.getConflictState()) {
        case NO_CONFLICT -> writeLines(out, text, chunk, false);
        case FIRST_CONFLICTING_RANGE -> {
          out.write(Names.bytes("<<<<<<< base\n"));
          writeLines(out, text, chunk, true);
        }
        case BASE_CONFLICTING_RANGE -> {}
        case NEXT_CONFLICTING_RANGE -> {
          out.write(Names.bytes("=======\n"));
          writeLines(out, text, chunk, true);
          out.write(Names.bytes(">>>>>>> task\n"));
        }
      }
    }
    return out.toByteArray();
  }

  private static void writeLines(
      OutputStream out, RawText text, MergeChunk chunk, boolean markerFollows) throws IOException {
    for (int line = chunk.getBegin(); line < chunk.getEnd(); line++) {
      text.writeLine(out, line);
      if (markerFollows || line < text.size() - 1 || !text.isMissingNewlineAtEnd()) {
        out.write('\n');
      }
    }
  }

  /** Counts against the parent, since a manual may show markers on purpose. */
  static List<String> find(Trees trees, CommitId head, List<String> paths) throws IOException {
    RevCommit commit = trees.commit(Trees.id(head));
    ObjectId parent =
        commit.getParentCount() == 0 ? null : trees.commit(commit.getParent(0)).getTree();
    List<String> found = new ArrayList<>();
    for (String path : paths) {
      String raw = Names.raw(path);
      if (count(trees, trees.at(commit.getTree(), raw)) > count(trees, trees.at(parent, raw))) {
        found.add(path);
      }
    }
    return found;
  }

  private static long count(Trees trees, @Nullable Entry file) throws IOException {
    if (file == null || !file.isFile()) {
      return 0;
    }
    try (InputStream in = trees.open(file).openStream()) {
      return MARKER.matcher(Names.raw(in.readNBytes(3 * Merger.LARGEST_TEXT))).results().count();
    }
  }
}
