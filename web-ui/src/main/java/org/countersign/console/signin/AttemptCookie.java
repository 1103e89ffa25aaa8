package org.countersign.console.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.oidc.Oidc;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Ties the provider's answer to the browser that began the sign-in. Each attempt has its own, so
 * that several tabs can sign in at once, and the server keeps nothing for those who never return.
 */
record AttemptCookie(Oidc.Attempt attempt, String to, @Nullable String organisation) {
  private static final String PREFIX = "countersign-attempt-";
  private static final int LIFE_SECONDS = 1800;

  static Optional<AttemptCookie> of(HttpServletRequest request) {
    String state = request.getParameter("state");
    return Stream.of(Objects.requireNonNullElse(request.getCookies(), new Cookie[0]))
        .filter(cookie -> cookie.getName().equals(PREFIX + state))
        .map(cookie -> cookie.getValue().split("\\.", -1))
        .filter(parts -> parts.length == 4)
        .findFirst()
        .map(parts ->
            new AttemptCookie(
                new Oidc.Attempt(state, parts[0], parts[1]),
                LocalPath.orBoard(decode(parts[2])),
                parts[3].isEmpty() ? null : decode(parts[3])));
  }

  void set(HttpServletRequest request, HttpServletResponse response) {
    String chosen = organisation == null ? "" : Printable.clip(organisation, 80);
    send(
        request,
        response,
        String.join(".", attempt.nonce(), attempt.verifier(), encode(to), encode(chosen)),
        LIFE_SECONDS);
  }

  void clear(HttpServletRequest request, HttpServletResponse response) {
    send(request, response, "", 0);
  }

  private void send(
      HttpServletRequest request, HttpServletResponse response, String value, int seconds) {
    response.addHeader(
        "Set-Cookie",
        "%s=%s; Path=%s; Max-Age=%d; HttpOnly%s"
            .formatted(
                PREFIX + attempt.state(),
                value,
                request.getContextPath() + OidcSettings.CALLBACK_PATH,
                seconds,
                SessionCookie.attributes()));
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(String text) {
    try {
      return new String(Base64.getUrlDecoder().decode(text), UTF_8);
    } catch (IllegalArgumentException damaged) {
      return "";
    }
  }
}
