package org.countersign.core.dependency;

import java.util.Optional;
import java.util.SortedMap;

/** The files of one commit. */
public interface Contents {
  /** The object id of each file, by path. */
  SortedMap<String, String> files();

  /** Empty if no file is there, and refused as too large past the limit. */
  Optional<byte[]> read(String path, int mostBytes);
}
