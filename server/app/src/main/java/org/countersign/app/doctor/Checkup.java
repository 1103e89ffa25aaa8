package org.countersign.app.doctor;

import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;

/**
 * One subject of the doctor. Each service that implements this is found by CDI, and is run only
 * when an operator asks. It may call out to what is configured, with a time limit, and spends no
 * tokens. If it throws, its subject counts as not demonstrated.
 */
public interface Checkup {
  /** In lower case with hyphens, such as {@code last-backup}. It is part of the API. */
  String subject();

  /**
   * Runs outside any transaction, in a thread of its own. An empty list says that nothing of this
   * kind is configured. No finding may hold a secret.
   */
  List<Check> run(Caller operator);

  /** Whether no check's name holds a name that people chose. A support bundle has only such. */
  default boolean hasFixedNames() {
    return false;
  }
}
