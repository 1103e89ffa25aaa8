package org.countersign.core.evidence;

import java.util.List;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.ledger.Act;
import tools.jackson.databind.JsonNode;

/** The entry with a commit's dangerous changes. Of those on one piece of work, the last counts. */
public final class DangersFound {
  public static final String KIND = "dangers-found";
  public static final String LIST = "changes";

  private DangersFound() {}

  /** The last since the worker last delivered. */
  public static Optional<? extends Act> last(List<? extends Act> chain) {
    return Acts.last(chain, Acts.ofKind(KIND).or(Acts.ofKind("work-done")))
        .filter(Acts.ofKind(KIND));
  }

  public static List<String> marks(List<? extends Act> chain) {
    return last(chain).stream()
        .flatMap(found -> found.data().path("marks").valueStream())
        .map(JsonNode::asString)
        .toList();
  }

  /** What had dangers once is measured again on the very commit that is delivered. */
  static Optional<String> problem(List<? extends Act> chain, CommitId delivered) {
    return last(chain)
        .filter(found -> !Acts.text(found, "commit").equals(delivered.hex()))
        .map(_ -> "The dangerous changes were not measured again on " + delivered.shortId() + ".");
  }
}
