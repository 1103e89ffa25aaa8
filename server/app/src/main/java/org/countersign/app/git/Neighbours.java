package org.countersign.app.git;

import java.util.List;
import java.util.Optional;
import org.countersign.core.egress.Permits;

/** What a repository's team says of the addresses that its submodules have. Either may refuse. */
public interface Neighbours {
  /** Names no other repository, and permits no folder. */
  Neighbours NONE =
      new Neighbours() {
        @Override
        public Optional<Remote> named(Address address) {
          return Optional.empty();
        }

        @Override
        public void requirePermit(String folder) {
          Permits.NONE.require(List.of(folder));
        }
      };

  /** The team's own way into that repository, if its file names it. */
  Optional<Remote> named(Address address);

  void requirePermit(String folder);
}
