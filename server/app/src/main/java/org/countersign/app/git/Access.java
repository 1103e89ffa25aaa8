package org.countersign.app.git;

import java.io.IOException;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.Transport;

/** How one kind of network address is reached and signed in to. */
sealed interface Access permits HttpAccess, SshAccess {
  /** One connection. Closing it frees its threads. */
  interface Session extends AutoCloseable {
    Transport transport();

    /** The refusal for a failure that this kind of access can explain. */
    Optional<Refusal> explain(IOException failure, String messages);

    @Override
    void close();
  }

  Session open(Repository cache) throws IOException;

  /** Where the repository's LFS server is, for {@code download} or {@code upload}. */
  LfsServer.Link lfs(String operation) throws IOException;
}
