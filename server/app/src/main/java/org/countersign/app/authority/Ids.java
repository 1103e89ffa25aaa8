package org.countersign.app.authority;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import org.countersign.core.text.Printable;

/** Ids such as W-1a2b3c4d. They are random, so that one team's never names another's instrument. */
public final class Ids {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Ids() {}

  public static String fresh(String letter) {
    return letter + "-" + HexFormat.of().toHexDigits(RANDOM.nextInt());
  }

  /** Forgives letter case and white space, and nothing else: a prefix names nothing. */
  public static String asTyped(String typed) {
    String id = Printable.storable(typed).strip().toLowerCase(Locale.ROOT);
    return id.isEmpty() ? id : Character.toUpperCase(id.charAt(0)) + id.substring(1);
  }
}
