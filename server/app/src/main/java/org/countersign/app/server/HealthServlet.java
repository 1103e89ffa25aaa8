package org.countersign.app.server;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.countersign.app.store.Database;

/**
 * Says, to anyone, whether the server is deployed and reaches its database. With {@code
 * ?only=server} it leaves the database out, whose outage no restart would mend.
 */
@WebServlet(HealthServlet.PATH)
public class HealthServlet extends HttpServlet {
  static final String PATH = "/healthz";

  private static final long serialVersionUID = 1L;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean up =
        "only=server".equals(request.getQueryString())
            || CDI.current().select(Database.class).get().answers();
    response.setStatus(up ? 200 : 503);
    response.setContentType("application/json");
    response.getWriter().write(up ? "{\"status\":\"up\"}" : "{\"status\":\"down\"}");
  }
}
