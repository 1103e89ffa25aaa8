package org.countersign.console.page;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.server.VaadinRequest;
import jakarta.servlet.http.Cookie;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** Choices of how the console looks, which the browser keeps in cookies. */
public final class Preferences {
  private static final int A_YEAR = 365 * 24 * 3600;

  private Preferences() {}

  public static void keep(String name, Named choice) {
    UI.getCurrent()
        .getPage()
        .executeJs(
            "document.cookie = $0 + '; SameSite=Lax; Path=' + new URL(document.baseURI).pathname",
            name + "=" + choice.word() + "; Max-Age=" + A_YEAR);
  }

  public static <T extends Enum<T> & Named> Optional<T> kept(String name, Class<T> type) {
    VaadinRequest request = VaadinRequest.getCurrent();
    return kept(request == null ? null : request.getCookies(), name, type);
  }

  static <T extends Enum<T> & Named> Optional<T> kept(
      Cookie @Nullable [] cookies, String name, Class<T> type) {
    return Stream.ofNullable(cookies)
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals(name))
        .flatMap(cookie -> Named.parse(type, cookie.getValue()).stream())
        .findFirst();
  }
}
