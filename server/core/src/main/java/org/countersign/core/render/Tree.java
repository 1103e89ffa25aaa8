package org.countersign.core.render;

import java.util.List;
import java.util.Optional;

/** A repository's files, by their paths from its root. */
public interface Tree {
  /** Where the path leads, through links that stay in the tree. Any other link is refused. */
  String resolve(String path);

  Optional<byte[]> read(String path);

  /** The names in a folder, if there is one. */
  Optional<List<String>> list(String folder);
}
