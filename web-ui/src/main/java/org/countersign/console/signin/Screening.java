package org.countersign.console.signin;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.countersign.app.api.Problems;
import org.countersign.app.issue.ForgeHooks;
import org.countersign.app.language.Languages;
import org.countersign.app.people.RateLimits;
import org.countersign.app.post.PeerInbox;
import org.countersign.core.Refusal;
import org.countersign.core.language.Language;
import org.countersign.core.serving.ServerSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Turns away, before anything else reads them, requests that are too large, too many or from other
 * sites.
 */
public class Screening extends HttpFilter {
  /** Vaadin holds a request of no stated length to the same. */
  public static final int LARGEST_REQUEST = 4 << 20;

  private static final long serialVersionUID = 1L;
  private static final Set<String> SAFE = Set.of("GET", "HEAD");

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      admit(request, CDI.current().select(ServerSettings.class).get());
    } catch (Refusal refusal) {
      refuse(request, response, refusal);
      return;
    }
    chain.doFilter(request, response);
  }

  static void refuse(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
      throws IOException {
    if (refusal.kind() == Refusal.Kind.TOO_MANY) {
      response.setHeader("Retry-After", "1");
    }
    if (request.getServletPath().startsWith("/api/")) {
      Locale locale = Language.preferredIn(request.getHeader("Accept-Language"));
      response.setStatus(refusal.kind().httpStatus());
      response.setHeader("Content-Language", locale.getLanguage());
      response.setContentType(Problems.TYPE);
      response
          .getOutputStream()
          .write(Problems.body(refusal.kind().httpStatus(), refusal, Languages.of(locale)));
    } else {
      new SignInPages(request).turnedAway(refusal).send(response, refusal.kind().httpStatus());
    }
  }

  private static void admit(HttpServletRequest request, ServerSettings settings) {
    boolean envelope = request.getServletPath().equals(PeerInbox.PATH);
    if (envelope) {
      CDI.current().select(RateLimits.class).get().admitEnvelope(address(request, settings));
    }
    if (request.getServletPath().equals(ForgeHooks.PATH)) {
      CDI.current().select(RateLimits.class).get().admitDelivery(address(request, settings));
    }
    // The inbox has a limit of its own.
    if (!envelope && request.getContentLengthLong() > LARGEST_REQUEST) {
      throw Refusal.tooLarge(
          "request-too-large", "The request is larger than 4 MiB.", "Send less.");
    }
    if (!SAFE.contains(request.getMethod()) && isFromElsewhere(request, settings.publicUrl())) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "cross-site",
          "The request came from a page of another site.",
          "Open Countersign by its own address.");
    }
    if (request.getServletPath().startsWith("/sign-in")) {
      CDI.current().select(RateLimits.class).get().admitSignIn(address(request, settings));
    }
  }

  /** A program sends neither header. A browser sends the first only over TLS and on loopback. */
  private static boolean isFromElsewhere(HttpServletRequest request, @Nullable URI publicUrl) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = request.getHeader("Origin");
    if (origin == null) {
      return false;
    }
    String host = origin.replaceFirst("^https?://", "");
    return !host.equalsIgnoreCase(request.getHeader("Host"))
        && !(publicUrl != null && host.equalsIgnoreCase(publicUrl.getRawAuthority()));
  }

  /** Behind a proxy, the address that the proxy itself has added. */
  private static String address(HttpServletRequest request, ServerSettings settings) {
    List<String> forwarded = Collections.list(request.getHeaders("X-Forwarded-For"));
    if (settings.publicUrl() == null || forwarded.isEmpty()) {
      return request.getRemoteAddr();
    }
    String last = forwarded.getLast();
    return Printable.clip(last.substring(last.lastIndexOf(',') + 1).strip(), 60);
  }
}
