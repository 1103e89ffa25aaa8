package org.countersign.core.egress;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The host and port that somebody asks to reach. */
public record Target(Host host, int port) {
  /** Group 1 is the host, and group 2 the port if there is one. */
  static final Pattern AUTHORITY = Pattern.compile("(\\[[^\\]]*]|[^:\\[\\]]+)(?::([0-9]{1,5}))?");

  // A backslash ends the host for some parsers and not for others, so it is not read at all.
  private static final Pattern URL =
      Pattern.compile("(?is)(https?)://(?:[^/?#\\\\]*@)?([^/?#@\\\\]+)(?:[/?#].*)?");

  /** Reads {@code host[:port]}. */
  public static Optional<Target> parse(String authority, int defaultPort) {
    Matcher parts = AUTHORITY.matcher(authority);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int port = parts.group(2) == null ? defaultPort : Integer.parseInt(parts.group(2));
    return isPort(port)
        ? Host.parse(parts.group(1)).map(host -> new Target(host, port))
        : Optional.empty();
  }

  /** The target of an http or https URL. */
  public static Optional<Target> ofUrl(String url) {
    Matcher parts = URL.matcher(url);
    return parts.matches()
        ? parse(parts.group(2), parts.group(1).equalsIgnoreCase("https") ? 443 : 80)
        : Optional.empty();
  }

  static boolean isPort(int port) {
    return port >= 1 && port <= 65535;
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
