package org.countersign.console.signin;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.security.enterprise.SecurityContext;
import jakarta.security.enterprise.authentication.mechanism.http.AuthenticationParameters;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.countersign.app.oidc.Oidc;
import org.countersign.core.Json;
import org.countersign.core.serving.Form;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.jspecify.annotations.Nullable;

/** The way to the identity provider and back. */
@WebServlet(
    name = "oidc",
    urlPatterns = {OidcServlet.PATH, OidcSettings.CALLBACK_PATH, OidcSettings.DESCRIPTION_PATH})
public class OidcServlet extends HttpServlet {
  static final String PATH = "/sign-in/oidc";

  private static final long serialVersionUID = 1L;

  /** By the public address, since the provider sends the browser back to that host's cookies. */
  static String url(String to, @Nullable String organisation) {
    return Form.url(
        CDI.current().select(ServerSettings.class).get().publicUrl() + PATH,
        organisation == null ? Map.of("to", to) : Map.of("to", to, "organisation", organisation));
  }

  static boolean isOn() {
    return CDI.current().select(Oidc.class).get().isOn();
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!isOn()) {
      new SignInPages(request).needed().send(response, HttpServletResponse.SC_NOT_FOUND);
    } else if (request.getServletPath().equals(OidcSettings.DESCRIPTION_PATH)) {
      response.setContentType("application/json");
      response
          .getOutputStream()
          .write(Json.MAPPER.writeValueAsBytes(CDI.current().select(Oidc.class).get().describe()));
    } else {
      CDI.current()
          .select(SecurityContext.class)
          .get()
          .authenticate(
              request, response, AuthenticationParameters.withParams().newAuthentication(true));
    }
  }
}
