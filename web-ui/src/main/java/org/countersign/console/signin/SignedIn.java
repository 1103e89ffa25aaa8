package org.countersign.console.signin;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.server.VaadinRequest;
import com.vaadin.flow.server.VaadinSession;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.oidc.Oidc;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.people.RateLimits;
import org.countersign.app.people.Roles;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.RosterView;

/** Who holds the browser's session. */
public final class SignedIn {
  static final String OIDC = KeptSession.class.getName();

  private static final String CALLER = Caller.class.getName();

  private SignedIn() {}

  /** The person for whom a view is running. The filter lets nobody else reach one. */
  public static Caller caller() {
    return (Caller)
        Objects.requireNonNull(VaadinSession.getCurrent().getSession().getAttribute(CALLER));
  }

  /** A hint for which buttons to draw. The services decide each act themselves. */
  public static boolean has(TeamRole role, RosterView roster) {
    return roster.members().stream()
        .anyMatch(member -> member.id().equals(caller().person()) && member.roles().contains(role));
  }

  /** False for an auditor, who reads the team from outside. A hint, like {@link #has}. */
  public static boolean isOnRosterOf(String team) {
    return !CDI.current().select(Roles.class).get().of(caller()).in(team).isEmpty();
  }

  public static void end(UI ui) {
    Optional<String> atProvider =
        ui.getSession().getSession().getAttribute(OIDC) instanceof KeptSession kept
            ? CDI.current().select(Oidc.class).get().signOutUrl(kept.current())
            : Optional.empty();
    ui.getPage()
        .setLocation(atProvider.orElse(VaadinRequest.getCurrent().getContextPath() + "/sign-in"));
    ui.getSession().getSession().invalidate();
  }

  /** Asks anew for each request, so that disabling a person ends their open pages. */
  static boolean holds(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    if (session == null || !(session.getAttribute(CALLER) instanceof Caller caller)) {
      return false;
    }
    if (session.getAttribute(OIDC) != null && request.getUserPrincipal() == null) {
      if (request.getAttribute(OidcMechanism.FAILURE) instanceof RuntimeException failure
          && !(failure instanceof Refusal)) {
        throw failure;
      }
      session.invalidate();
      return false;
    }
    CDI.current().select(RateLimits.class).get().admit(caller);
    return !CDI.current().select(People.class).get().me(caller).disabled();
  }

  /** Starts a new session, so that an id that was known before signing in is worth nothing. */
  static void begin(HttpServletRequest request, Caller caller) {
    HttpSession earlier = request.getSession(false);
    if (earlier != null && caller.equals(earlier.getAttribute(CALLER))) {
      // The same person's other tabs stay open, with what was typed in them.
      request.changeSessionId();
      return;
    }
    if (earlier != null) {
      earlier.invalidate();
    }
    request.getSession(true).setAttribute(CALLER, caller);
  }
}
