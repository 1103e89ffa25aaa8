package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.select.Select;
import jakarta.servlet.http.Cookie;
import java.util.Locale;
import org.countersign.core.language.Language;
import org.jspecify.annotations.Nullable;

/** Chooses the language, which the browser then remembers. Until then, it is the browser's own. */
public final class LanguageMenu {
  private static final String COOKIE = "countersign-language";

  private LanguageMenu() {}

  static Component create() {
    Select<Language> menu = new Select<>();
    menu.addClassName("language");
    menu.setAriaLabel(Words.t("Language"));
    menu.setItems(Language.values());
    menu.setItemLabelGenerator(Language::ownName);
    menu.setValue(Language.of(Words.locale()).orElse(Language.EN));
    menu.addValueChangeListener(change -> {
      Preferences.keep(COOKIE, change.getValue());
      UI.getCurrent().getPage().reload();
    });
    return menu;
  }

  /** A choice keeps the browser's region where that speaks the same language. */
  public static Locale localeOf(Cookie @Nullable [] cookies, @Nullable String acceptLanguage) {
    Locale browsers = Language.preferredIn(acceptLanguage);
    return Preferences.kept(cookies, COOKIE, Language.class)
        .filter(chosen -> !chosen.word().equals(browsers.getLanguage()))
        .map(Language::locale)
        .orElse(browsers);
  }
}
