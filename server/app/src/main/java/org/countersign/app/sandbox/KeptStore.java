package org.countersign.app.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.jobs.Lease;
import org.countersign.app.sandbox.KeptFolders.About;
import org.countersign.app.store.Tx;

/** Where kept storage lies. It is replaced whole, and nobody sees half of it. */
sealed interface KeptStore permits KeptInHome, KeptInDatabase {
  String CLEARED = "it was cleared during the run";

  /** A run's right to replace what it was given a copy of. */
  interface Hold {
    /** Returns why it did not, if it did not. */
    Optional<String> replace(Path files, About about) throws IOException;

    default void release() {}
  }

  /** Gives no hold, and copies nothing, if what is kept is not fit. */
  Optional<Hold> copy(Lease lease, KeptFolders.Key key, Path into, Predicate<About> fit)
      throws IOException;

  List<About> list(Tx tx, UUID team);

  /** Takes effect when the transaction commits, and voids the holds on it too. */
  void clear(Tx tx, UUID team, Predicate<KeptFolders.Key> which);
}
