package org.countersign.console.signin;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import org.countersign.app.oidc.Oidc;
import org.countersign.app.oidc.OidcSession;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;

/**
 * The code flow with PKCE, as a mechanism of Jakarta Security. The one that comes with it knows
 * neither PKCE nor the company's proxy, and cannot be switched off by a setting.
 */
@ApplicationScoped
public class OidcMechanism implements HttpAuthenticationMechanism {
  /** The request attribute that says why a session could not be renewed. */
  static final String FAILURE = OidcMechanism.class.getName();

  @Override
  public AuthenticationStatus validateRequest(
      HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
    if (!context.isAuthenticationRequest()) {
      return resume(request, context);
    }
    try {
      try {
        return request.getServletPath().equals(OidcSettings.CALLBACK_PATH)
            ? finish(request, response, context)
            : begin(request, response);
      } catch (Refusal refusal) {
        new SignInPages(request)
            .refused(
                refusal,
                AttemptCookie.of(request).map(AttemptCookie::to).orElse(request.getParameter("to")))
            .send(response, refusal.kind().httpStatus());
        return AuthenticationStatus.SEND_CONTINUE;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static AuthenticationStatus begin(
      HttpServletRequest request, HttpServletResponse response) {
    Oidc.Attempt attempt = oidc().begin();
    String url = oidc().signInUrl(attempt);
    new AttemptCookie(
            attempt,
            LocalPath.orBoard(request.getParameter("to")),
            request.getParameter("organisation"))
        .set(request, response);
    SignInServlet.redirect(response, url);
    return AuthenticationStatus.SEND_CONTINUE;
  }

  private static AuthenticationStatus finish(
      HttpServletRequest request, HttpServletResponse response, HttpMessageContext context)
      throws IOException {
    AttemptCookie begun = AttemptCookie.of(request).orElse(null);
    String code = request.getParameter("code");
    if (begun == null || code == null) {
      SignInPages pages = new SignInPages(request);
      (begun == null ? pages.notBegunHere() : pages.declined(begun.to()))
          .send(response, HttpServletResponse.SC_UNAUTHORIZED);
      return AuthenticationStatus.SEND_CONTINUE;
    }
    Oidc.Outcome outcome = oidc().finish(begun.attempt(), code, begun.organisation());
    OidcSession session = outcome.session();
    if (session == null) {
      begun.clear(request, response);
      new SignInPages(request)
          .choice(outcome.organisations(), begun.to())
          .send(response, HttpServletResponse.SC_OK);
      return AuthenticationStatus.SEND_CONTINUE;
    }
    SignedIn.begin(request, session.caller());
    request.getSession().setAttribute(SignedIn.OIDC, new KeptSession(session));
    SessionCookie.keepToThisSite(response);
    begun.clear(request, response);
    SignInServlet.redirect(response, request.getContextPath() + begun.to());
    return context.notifyContainerAboutLogin(session.caller().actor(), Set.of());
  }

  /** The container names the caller only while the provider vouches for the session. */
  private static AuthenticationStatus resume(
      HttpServletRequest request, HttpMessageContext context) {
    HttpSession browser = request.getSession(false);
    if (browser == null || !(browser.getAttribute(SignedIn.OIDC) instanceof KeptSession kept)) {
      return context.doNothing();
    }
    try {
      return context.notifyContainerAboutLogin(kept.renewed(oidc()).caller().actor(), Set.of());
    } catch (RuntimeException failure) {
      request.setAttribute(FAILURE, failure);
      return context.doNothing();
    }
  }

  private static Oidc oidc() {
    return CDI.current().select(Oidc.class).get();
  }
}
