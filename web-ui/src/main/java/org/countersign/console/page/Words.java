package org.countersign.console.page;

import com.vaadin.flow.component.UI;
import java.util.Locale;
import java.util.Optional;
import org.countersign.app.language.Languages;
import org.countersign.core.language.Language;

/**
 * The product's own words, in the reader's language. Those of users and bots go through {@link
 * Texts}.
 */
public final class Words {
  private Words() {}

  /**
   * A text of the console. The pattern is written out where it is used, so that it can be found.
   */
  public static String t(String pattern, Object... values) {
    return Texts.lines(Languages.of(locale()).say(pattern, values));
  }

  /** A text that the server has put together, such as a reason, a step or a refusal. */
  public static String told(String english) {
    return Languages.of(locale()).retell(english);
  }

  /** As in {@code count(n, "%s file", "%s files")}. */
  public static String count(long number, String one, String other) {
    boolean singular =
        number == 1 || (number == 0 && Language.of(locale()).equals(Optional.of(Language.FR)));
    return t(singular ? one : other, number);
  }

  /** A decimal keeps its places. */
  public static String number(Number number) {
    return Languages.of(locale()).number(number);
  }

  public static Locale locale() {
    UI ui = UI.getCurrent();
    return ui == null ? Language.EN.locale() : ui.getLocale();
  }
}
