package org.countersign.app.post;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Serves the {@link PeerInbox}. */
@WebServlet(PeerInbox.PATH + "/*")
public class PeerInboxServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = Logger.getLogger(PeerInboxServlet.class.getName());

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!request.getMethod().equals("POST")) {
      response.setHeader("Allow", "POST");
      response.setStatus(405);
      return;
    }
    String team = Objects.requireNonNullElse(request.getPathInfo(), "/").substring(1);
    try {
      PeerInbox.Answer answer =
          CDI.current().select(PeerInbox.class).get().take(team, request.getInputStream());
      response.setStatus(answer.status());
      if (answer.refusal() != null) {
        response.setHeader(PeerInbox.REFUSAL, answer.refusal());
      }
    } catch (RuntimeException failure) {
      // A stranger learns nothing of it, and may cause it too often for the log.
      LOG.log(Level.FINE, "The inbox could not take an envelope.", failure);
      response.setStatus(503);
    }
  }
}
