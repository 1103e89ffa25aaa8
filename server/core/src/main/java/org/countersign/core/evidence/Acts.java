package org.countersign.core.evidence;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.core.ledger.Act;

/** Reads acts without coercion: a member of another type counts as missing. */
final class Acts {
  private Acts() {}

  /** The member's text, or an empty one. */
  static String text(Act act, String member) {
    return act.data().path(member).isString() ? act.data().path(member).stringValue() : "";
  }

  static Predicate<Act> ofKind(String kind) {
    return act -> act.kind().equals(kind);
  }

  static Predicate<Act> ofKind(String kind, String commit) {
    return ofKind(kind).and(act -> text(act, "commit").equals(commit));
  }

  static <A extends Act> Optional<A> last(List<A> acts, Predicate<Act> wanted) {
    return acts.reversed().stream().filter(wanted).findFirst();
  }
}
