package org.countersign.console.form;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.console.page.Texts;
import org.countersign.core.Refusal;

/** Tells a refusal of the team file to somebody who sees a form, and no file. */
public final class Advice {
  /** A step that is a piece of YAML or a command. */
  private static final Pattern FOR_A_FILE =
      Pattern.compile("\"\\w+: |\\{\\w+: |\\[\\w+, |[\"`]countersign ");

  private Advice() {}

  /** Under the field with this label, which stands for this key. */
  static String atField(Refusal refusal, String key, String label) {
    if (refusal.code().equals("missing-key") && refusal.reason().endsWith(" " + key + ".")) {
      return withRemedy(t("This field needs a value."), refusal);
    }
    String reason = told(refusal.reason());
    return withRemedy(
        refusal.reason().startsWith(key + " ")
            ? reason.replaceFirst(Pattern.quote(key), Matcher.quoteReplacement(label))
            : reason,
        refusal);
  }

  public static String of(Refusal refusal) {
    return withRemedy(told(refusal.reason()), refusal);
  }

  private static String withRemedy(String reason, Refusal refusal) {
    String remedy =
        refusal.code().equals("not-permitted")
            ? t("Correct it, or ask the operator to permit it under Organisations.")
            : FOR_A_FILE.matcher(refusal.remedy()).find() ? "" : told(refusal.remedy());
    return Texts.line((Texts.sentence(reason) + " " + remedy).strip());
  }
}
