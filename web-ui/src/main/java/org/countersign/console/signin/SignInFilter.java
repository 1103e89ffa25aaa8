package org.countersign.console.signin;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.countersign.core.Refusal;

/** Without sign-in, nothing reaches Vaadin but requests for the files of the sign-in page. */
public class SignInFilter extends HttpFilter {
  private static final long serialVersionUID = 1L;
  private static final Set<String> PUBLIC = Set.of("/styles/theme.css", "/styles/mark.svg");

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    boolean admitted;
    try {
      admitted = isPublic(request) || SignedIn.holds(request);
    } catch (RuntimeException failure) {
      if (failure instanceof Refusal refusal && refusal.kind() == Refusal.Kind.TOO_MANY) {
        Screening.refuse(request, response, refusal);
        return;
      }
      getServletContext().log("A sign-in could not be checked.", failure);
      new SignInPages(request)
          .unavailable()
          .send(response, HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      return;
    }
    if (admitted) {
      chain.doFilter(request, response);
    } else if (isFromOpenPage(request)) {
      // Vaadin's client reloads on this word, and so drops what it shows for the sign-in page.
      response.setContentType("text/plain");
      response.getWriter().write("Vaadin-Refresh");
    } else if (OidcServlet.isOn() && isNavigation(request)) {
      String query = request.getQueryString();
      SignInServlet.redirect(
          response,
          OidcServlet.url(
              LocalPath.orBoard(path(request) + (query == null ? "" : "?" + query)), null));
    } else {
      new SignInPages(request).needed().send(response, HttpServletResponse.SC_UNAUTHORIZED);
    }
  }

  private static boolean isFromOpenPage(HttpServletRequest request) {
    return request.getQueryString() != null && request.getQueryString().startsWith("v-r=uidl");
  }

  private static boolean isPublic(HttpServletRequest request) {
    // Vaadin picks its handler by the query, whatever the path.
    return request.getMethod().equals("GET")
        && request.getQueryString() == null
        && PUBLIC.contains(path(request));
  }

  private static boolean isNavigation(HttpServletRequest request) {
    return request.getMethod().equals("GET")
        && String.valueOf(request.getHeader("Accept")).contains("text/html");
  }

  /** As it was sent, less the sub-path. */
  private static String path(HttpServletRequest request) {
    String uri = request.getRequestURI();
    String subPath = request.getServletContext().getContextPath();
    return uri.startsWith(subPath) ? uri.substring(subPath.length()) : "";
  }
}
