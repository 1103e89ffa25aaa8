package org.countersign.console.signin;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.SessionCookieConfig;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.http.HttpServletResponse;
import org.countersign.core.Home;
import org.countersign.core.Sha256;
import org.countersign.core.serving.ServerSettings;

/** Names the cookie after the home, since browsers share cookies between the ports of a host. */
@WebListener
public class SessionCookie implements ServletContextListener {
  @Override
  public void contextInitialized(ServletContextEvent event) {
    Home home = CDI.current().select(Home.class).get();
    SessionCookieConfig cookie = event.getServletContext().getSessionCookieConfig();
    cookie.setName("countersign-" + Sha256.hex(home.root().toString()).substring(0, 12));
    cookie.setHttpOnly(true);
  }

  /**
   * Adds SameSite to the cookie of a session just begun, which Payara does not take from the
   * cookie's settings. Strict would drop it on the redirect of a link clicked in a mail or chat.
   */
  static void keepToThisSite(HttpServletResponse response) {
    response.setHeader("Set-Cookie", response.getHeader("Set-Cookie") + attributes());
  }

  /** The server itself sees plain HTTP, even where the browser uses TLS. */
  static String attributes() {
    return CDI.current().select(ServerSettings.class).get().isBehindTls()
        ? "; SameSite=Lax; Secure"
        : "; SameSite=Lax";
  }
}
