package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.select.Select;
import jakarta.servlet.http.Cookie;
import java.util.Locale;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.language.Language;
import org.jspecify.annotations.Nullable;

/** Chooses the language, which the browser then remembers. Until then, it is the browser's own. */
public final class LanguageMenu {
  private static final String COOKIE = "countersign-language";
  private static final int A_YEAR = 365 * 24 * 3600;

  private LanguageMenu() {}

  static Component create() {
    Select<Language> menu = new Select<>();
    menu.addClassName("language");
    menu.setAriaLabel(Words.t("Language"));
    menu.setItems(Language.values());
    menu.setItemLabelGenerator(Language::ownName);
    menu.setValue(Language.of(Words.locale()).orElse(Language.EN));
    menu.addValueChangeListener(change ->
        UI.getCurrent()
            .getPage()
            .executeJs(
                "document.cookie = $0 + '; SameSite=Lax; Path=' + new URL(document.baseURI).pathname; location.reload()",
                COOKIE + "=" + change.getValue().word() + "; Max-Age=" + A_YEAR));
    return menu;
  }

  /** A choice keeps the browser's region where that speaks the same language. */
  public static Locale localeOf(Cookie @Nullable [] cookies, @Nullable String acceptLanguage) {
    Locale browsers = Language.preferredIn(acceptLanguage);
    return Stream.ofNullable(cookies)
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals(COOKIE))
        .flatMap(cookie -> Named.parse(Language.class, cookie.getValue()).stream())
        .findFirst()
        .filter(chosen -> !chosen.word().equals(browsers.getLanguage()))
        .map(Language::locale)
        .orElse(browsers);
  }
}
