package org.countersign.console.signin;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.People;

/** Trades a one-time code for a session, then redirects so that the code leaves the address bar. */
@WebServlet(name = "sign-in", urlPatterns = "/sign-in")
public class SignInServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String code = request.getParameter("code");
    if (code == null) {
      new SignInPages(request).needed().send(response, HttpServletResponse.SC_OK);
      return;
    }
    // An invitation travels by mail or chat, whose scanners open every link but post no form.
    Optional<Caller> invited = credentials().invitedBy(code);
    if (invited.isPresent()) {
      String name = CDI.current().select(People.class).get().me(invited.get()).name();
      new SignInPages(request).invitation(name).send(response, HttpServletResponse.SC_OK);
    } else {
      doPost(request, response);
    }
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Optional<Caller> caller =
        Optional.ofNullable(request.getParameter("code")).flatMap(credentials()::redeem);
    if (caller.isEmpty()) {
      new SignInPages(request).spent().send(response, HttpServletResponse.SC_UNAUTHORIZED);
      return;
    }
    SignedIn.begin(request, caller.get());
    SessionCookie.keepToThisSite(response);
    redirect(response, request.getContextPath() + LocalPath.orBoard(request.getParameter("to")));
  }

  /** The container's own redirect would name the scheme and host that the proxy used. */
  static void redirect(HttpServletResponse response, String location) {
    response.setStatus(HttpServletResponse.SC_SEE_OTHER);
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Location", location);
  }

  /** A program that only looks whether the link is alive must not spend it. */
  @Override
  protected void doHead(HttpServletRequest request, HttpServletResponse response) {
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
  }

  private static Credentials credentials() {
    return CDI.current().select(Credentials.class).get();
  }
}
