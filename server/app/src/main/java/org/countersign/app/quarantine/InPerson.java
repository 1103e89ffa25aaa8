package org.countersign.app.quarantine;

import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.core.Refusal;

/** Tells a person from a bot that acts for one, and from a service. Neither has this scope. */
final class InPerson {
  private InPerson() {}

  static boolean is(Caller caller) {
    return caller.may(Scope.APPROVE);
  }

  static void require(Caller caller) {
    if (!is(caller)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "scope-missing",
          "This needs a token with the scope %s.".formatted(Scope.APPROVE.word()),
          "Make one on the console's page Tokens.");
    }
  }
}
