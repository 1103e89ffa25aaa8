package org.countersign.console.page;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Span;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.countersign.app.language.Languages;
import org.countersign.core.language.Language;
import org.jspecify.annotations.Nullable;

/**
 * The product's own words, in the reader's language. Those of users and bots go through {@link
 * Texts}.
 */
public final class Words {
  private static final String MARK = "\uE001";

  private Words() {}

  /**
   * A text of the console. The pattern is written out where it is used, so that it can be found.
   */
  public static String t(String pattern, @Nullable Object... values) {
    return Texts.lines(Languages.of(locale()).say(pattern, values));
  }

  /** A sentence with links or other parts in its gaps, wherever the language puts them. */
  public static Span around(String pattern, Component... parts) {
    Object[] marks = IntStream.range(0, parts.length).mapToObj(i -> MARK + i + MARK).toArray();
    String[] pieces = Languages.of(locale()).say(pattern, marks).split(MARK, -1);
    Span sentence = new Span();
    for (int i = 0; i < pieces.length; i++) {
      sentence.add(i % 2 == 0 ? new Text(pieces[i]) : parts[Integer.parseInt(pieces[i])]);
    }
    return sentence;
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
