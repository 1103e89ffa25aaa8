package org.countersign.app.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.merge.ContentMergeStrategy;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.eclipse.jgit.merge.MergeChunk;
import org.eclipse.jgit.merge.MergeResult;

/**
 * Two people's changes to one text, joined line by line.
 *
 * @param clashes whether both changed the same lines, of which the text then has mine
 */
public record MergedText(String text, boolean clashes) {
  public static MergedText of(String base, String theirs, String mine) {
    MergeAlgorithm merge = new MergeAlgorithm();
    boolean clashes =
        merge
            .merge(RawTextComparator.DEFAULT, raw(base), raw(mine), raw(theirs))
            .containsConflicts();
    merge.setContentMergeStrategy(ContentMergeStrategy.OURS);
    MergeResult<RawText> result =
        merge.merge(RawTextComparator.DEFAULT, raw(base), raw(mine), raw(theirs));
    StringBuilder text = new StringBuilder();
    for (MergeChunk chunk : result) {
      text.append(
          result
              .getSequences()
              .get(chunk.getSequenceIndex())
              .getString(chunk.getBegin(), chunk.getEnd(), false));
    }
    return new MergedText(text.toString(), clashes);
  }

  private static RawText raw(String text) {
    return new RawText((text.endsWith("\n") ? text : text + "\n").getBytes(UTF_8));
  }
}
