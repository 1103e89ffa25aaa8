package org.countersign.app.server;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.monitoring.Metric;
import org.countersign.app.monitoring.Metric.AnswerResult;

/**
 * Counts requests, and on SIGTERM lets those that are under way finish. Payara by itself cuts them
 * after two seconds, before it tells the application that it is stopping.
 */
public class Draining extends HttpFilter {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = Logger.getLogger(Draining.class.getName());
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final OpenRequests OPEN = new OpenRequests();

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!OPEN.enter()) {
      response.setHeader("Retry-After", "1");
      response.setHeader("Connection", "close");
      response.sendError(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      return;
    }
    long start = System.nanoTime();
    int status = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
    try {
      chain.doFilter(request, response);
      status = response.getStatus();
    } finally {
      OPEN.leave();
      if (!request.getServletPath().equals(HealthServlet.PATH)) {
        Metric.COUNTERSIGN_REQUESTS_TOTAL.count(
            status < 400
                ? AnswerResult.DONE
                : status < 500 ? AnswerResult.REFUSED : AnswerResult.FAILED);
        Metric.COUNTERSIGN_REQUEST_SECONDS.took(Duration.ofNanos(System.nanoTime() - start));
      }
    }
  }

  public static int openRequests() {
    return OPEN.count();
  }

  /**
   * Shutdown hooks run side by side, so only a handler of the signal comes before Payara's. The JDK
   * keeps that API for such uses, and its compiler warns of it unless it is called by reflection.
   */
  static void beforeEachStop() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object own =
          MethodHandleProxies.asInterfaceInstance(
              handler,
              MethodHandles.dropArguments(
                  MethodHandles.lookup()
                      .findStatic(
                          Draining.class, "drainAndExit", MethodType.methodType(void.class)),
                  0,
                  signal));
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance("TERM"), own);
    } catch (ReflectiveOperationException e) {
      LOG.log(Level.WARNING, "A stop will not wait for requests that are under way.", e);
    }
  }

  @SuppressWarnings("UnusedMethod") // The signal's handler calls it.
  private static void drainAndExit() {
    try {
      LOG.info("The server is stopping, and takes no more requests.");
      int cut = OPEN.drain(PATIENCE);
      if (cut > 0) {
        LOG.warning("Requests that did not finish in time: " + cut);
      }
    } finally {
      // As the JVM's own handler does.
      System.exit(128 + 15);
    }
  }
}
