package org.countersign.core.notify;

import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.language.Language;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Where a person gets mail, and in which language.
 *
 * @param address empty if they get none
 * @param served whether the organisation has a mail server
 */
public record MailAddress(String address, Language language, boolean served) {
  private static final int LONGEST = 254;
  private static final Pattern PLAIN =
      Pattern.compile(
          "[\\w!#$&'*+/=?^`{|}~-]++(?:\\.[\\w!#$&'*+/=?^`{|}~-]++)*+@[A-Za-z0-9-]++(?:\\.[A-Za-z0-9-]++)*+");

  /** An empty address ends the mail. The language is English unless given. */
  public record MailAddressForm(String address, @Nullable Language language) {}

  /** One bare address, so that it can carry no further header or recipient. */
  public static String checked(String typed) {
    String address = typed.strip();
    if (address.length() > LONGEST || !PLAIN.matcher(address).matches()) {
      throw Refusal.badInput(
          "bad-address",
          "%s is not one plain mail address.".formatted(Printable.quoted(typed)),
          "Write it as in ada@example.org, without a name and without accents.");
    }
    return address;
  }
}
