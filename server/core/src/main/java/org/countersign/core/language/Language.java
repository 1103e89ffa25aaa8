package org.countersign.core.language;

import java.util.Locale;
import java.util.Optional;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** The languages of the console, of refusals and of mail. */
public enum Language implements Named {
  EN(Locale.UK, "English"),
  DE(Locale.GERMANY, "Deutsch"),
  FR(Locale.FRANCE, "Français"),
  IT(Locale.ITALY, "Italiano");

  private static final int LONGEST_HEADER = 1000;

  private final Locale locale;
  private final String ownName;

  Language(Locale locale, String ownName) {
    this.locale = locale;
    this.ownName = ownName;
  }

  public Locale locale() {
    return locale;
  }

  public String ownName() {
    return ownName;
  }

  public static Optional<Language> of(Locale locale) {
    return Named.parse(Language.class, locale.getLanguage());
  }

  /** The first of an Accept-Language header that is one of these, with its region. Else English. */
  public static Locale preferredIn(@Nullable String acceptLanguage) {
    if (acceptLanguage == null || acceptLanguage.length() > LONGEST_HEADER) {
      return EN.locale;
    }
    try {
      return Locale.LanguageRange.parse(acceptLanguage).stream()
          .filter(range -> range.getWeight() > 0)
          .map(range -> Locale.forLanguageTag(range.getRange()))
          .filter(locale -> of(locale).isPresent())
          .map(locale -> Locale.of(locale.getLanguage(), locale.getCountry()))
          .findFirst()
          .orElse(EN.locale);
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return EN.locale;
    }
  }
}
