package org.countersign.core.file;

import java.util.List;
import org.countersign.core.CommitId;

/**
 * The files of a repository that the server keeps.
 *
 * @param stored the bytes that it takes up, compressed and with its history
 * @param limit beyond which it takes no upload
 */
public record FileList(
    String repository, CommitId commit, List<Item> files, long stored, long limit) {
  /** One file. */
  public record Item(String path, long bytes) {}
}
