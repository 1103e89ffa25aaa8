package org.countersign.app.git;

import java.io.IOException;
import java.util.List;

/** Where a repository's LFS objects are kept. Trouble with it is a refusal. */
sealed interface LfsRemote permits LfsFolder, LfsServer {
  Problems problems();

  /** Gives the store those of the objects that are there. */
  void download(List<LfsPointer> wanted, LfsStore store) throws IOException;

  /** Returns once all are there. Safe to repeat. */
  void upload(List<LfsPointer> objects, LfsStore store) throws IOException;
}
