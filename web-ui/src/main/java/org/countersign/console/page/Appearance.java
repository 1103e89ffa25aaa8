package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.page.ColorScheme;
import com.vaadin.flow.component.select.Select;
import jakarta.servlet.http.Cookie;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** Light or dark. The browser remembers the choice; until then, the system decides. */
public enum Appearance implements Named {
  SYSTEM(ColorScheme.Value.LIGHT_DARK),
  LIGHT(ColorScheme.Value.LIGHT),
  DARK(ColorScheme.Value.DARK);

  private static final String COOKIE = "countersign-appearance";

  private final ColorScheme.Value scheme;

  Appearance(ColorScheme.Value scheme) {
    this.scheme = scheme;
  }

  public ColorScheme.Value scheme() {
    return scheme;
  }

  public static Appearance chosenIn(Cookie @Nullable [] cookies) {
    return Preferences.kept(cookies, COOKIE, Appearance.class).orElse(SYSTEM);
  }

  static Component menu() {
    Select<Appearance> menu = new Select<>();
    menu.addClassName("appearance");
    menu.setAriaLabel(t("Appearance"));
    menu.setItems(values());
    menu.setItemLabelGenerator(Appearance::label);
    menu.setValue(Preferences.kept(COOKIE, Appearance.class).orElse(SYSTEM));
    menu.addValueChangeListener(change -> {
      UI.getCurrent().getPage().setColorScheme(change.getValue().scheme);
      Preferences.keep(COOKIE, change.getValue());
    });
    return menu;
  }

  private String label() {
    return switch (this) {
      case SYSTEM -> t("Automatic");
      case LIGHT -> t("Light");
      case DARK -> t("Dark");
    };
  }
}
