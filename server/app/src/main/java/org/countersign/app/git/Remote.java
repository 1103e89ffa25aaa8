package org.countersign.app.git;

import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/**
 * Where a repository lives, and how to get in.
 *
 * @param url an absolute path, or a file, HTTPS or SSH address
 * @param credential a token or {@code user:token} for HTTPS, a private key for SSH
 * @param hostKey known_hosts or {@code type base64} lines; without it, ~/.ssh/known_hosts is read
 * @param permitted whether a host and port may be an internal service
 * @param token in the credential's place for HTTPS, asked for only when the remote is reached
 */
public record Remote(
    String url,
    @Nullable String credential,
    @Nullable String hostKey,
    Predicate<Target> permitted,
    @Nullable Supplier<String> token) {
  private static final Pattern USER_INFO = Pattern.compile("(?<=://).*@");

  public Remote(
      String url,
      @Nullable String credential,
      @Nullable String hostKey,
      Predicate<Target> permitted) {
    this(url, credential, hostKey, permitted, null);
  }

  /** One that the operator named. */
  public Remote(String url, @Nullable String credential, @Nullable String hostKey) {
    this(url, credential, hostKey, _ -> true);
  }

  /** The address without its user part, which is where people paste tokens. */
  String shownUrl() {
    return USER_INFO.matcher(url).replaceFirst("");
  }

  @Override
  public String toString() {
    return shownUrl();
  }
}
