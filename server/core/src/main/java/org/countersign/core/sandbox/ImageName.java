package org.countersign.core.sandbox;

/** The name of a container image, such as {@code registry.example.org/bots/java:3}. */
public final class ImageName {
  private static final String PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
  private static final com.google.re2j.Pattern FORM =
      com.google.re2j.Pattern.compile(
          "(?:[A-Za-z0-9][A-Za-z0-9.-]*(?::[0-9]{1,5})?/)?%1$s(?:/%1$s)*(?::\\w[\\w.-]{0,127})?(?:@sha256:[0-9a-f]{64})?"
              .formatted(PART));
  private static final int LONGEST = 400;

  private ImageName() {}

  public static boolean isValid(String text) {
    return text.length() <= LONGEST && FORM.matches(text);
  }

  /** Whether it is that repository, with any tag or digest, or lies below it. */
  public static boolean isWithin(String image, String repository) {
    String name = image.replaceFirst("@.*", "").replaceFirst(":[^/]*$", "");
    return name.equals(repository) || name.startsWith(repository + "/");
  }
}
