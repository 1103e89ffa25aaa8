package org.countersign.app.issue;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Serves the {@link ForgeHooks}. */
@WebServlet(ForgeHooks.PATH + "/*")
public class ForgeHookServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = Logger.getLogger(ForgeHookServlet.class.getName());

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!request.getMethod().equals("POST")) {
      response.setHeader("Allow", "POST");
      response.setStatus(405);
      return;
    }
    String rest = Objects.requireNonNullElse(request.getPathInfo(), "");
    try {
      ForgeHooks.Answer answer =
          CDI.current()
              .select(ForgeHooks.class)
              .get()
              .take(rest, request::getHeader, request.getInputStream());
      response.setStatus(answer.status);
      response.setContentType("text/plain");
      response.getWriter().print(answer.word());
    } catch (RuntimeException failure) {
      // A stranger learns nothing of it, and may cause it too often for the log.
      LOG.log(Level.FINE, "A forge's delivery could not be taken.", failure);
      response.setStatus(503);
    }
  }
}
