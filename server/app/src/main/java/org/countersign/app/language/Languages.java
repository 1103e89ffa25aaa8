package org.countersign.app.language;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Json;
import org.countersign.core.language.Catalogue;
import org.countersign.core.language.Language;

/** Reads each language's catalogue when it is first needed. */
public final class Languages {
  private static final Map<Language, Catalogue> READ = new ConcurrentHashMap<>();

  private Languages() {}

  public static Catalogue of(Language language) {
    return READ.computeIfAbsent(
        language, _ -> new Catalogue(language.locale(), sentences(language)));
  }

  /** With the figures of its region. Any other language is English. */
  public static Catalogue of(Locale locale) {
    return Language.of(locale)
        .map(language -> of(language).in(locale))
        .orElseGet(() -> of(Language.EN));
  }

  static Map<String, String> sentences(Language language) {
    if (language == Language.EN) {
      return Map.of();
    }
    String name = "/countersign/languages/" + language.word() + ".json";
    try (InputStream in = Objects.requireNonNull(Languages.class.getResourceAsStream(name), name)) {
      return Json.MAPPER.readerForMapOf(String.class).readValue(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
