package org.countersign.core.team;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The URLs, folders and hosts of the team file. No message repeats a URL: it may hold a token. */
final class Addresses {
  private static final String HOST = "(?:[A-Za-z0-9_][A-Za-z0-9._-]*+|\\[[0-9A-Fa-f:.]++\\])";
  private static final String USER = "(?:[A-Za-z0-9_][A-Za-z0-9._+-]*+@)?";
  private static final Pattern URL = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*+)://([^/]*+)(.*+)");
  private static final Pattern AUTHORITY = Pattern.compile(USER + HOST + "(?::(\\d{1,5}))?");
  private static final Pattern SCP_LIKE = Pattern.compile(USER + HOST + ":[^-:\\\\\\s][^\\\\]*+");
  private static final Pattern PASSWORD = Pattern.compile("[^/@:]*+:[^/@]*+@");
  private static final Pattern MISTYPED = Pattern.compile("(?i)(?:https?|ssh|git|[a-z]):");
  private static final String FORMS =
      "Use https://host/path, ssh://user@host/path, user@host:path or a local path.";

  private final @Nullable Path directory;

  /** Relative paths start from {@code directory}, and are refused without one. */
  Addresses(@Nullable Path directory) {
    this.directory = directory;
  }

  /** A remote's address, or the absolute path of a local repository. */
  String repository(Value value) {
    String text = oneLine(value);
    if (text.startsWith("-")) {
      throw badUrl(value, "cannot start with -", FORMS);
    }
    if (text.regionMatches(true, 0, "file:", 0, "file:".length())) {
      return absolute(value, fileUrl(value, text));
    }
    Matcher url = URL.matcher(text);
    if (url.matches()) {
      return switch (url.group(1).toLowerCase(Locale.ROOT)) {
        case "https", "http", "ssh" -> remote(value, url, "credential_secret");
        default -> throw badUrl(value, "has a scheme that is not supported", FORMS);
      };
    }
    int colon = text.indexOf(':');
    if (colon < 0 || text.lastIndexOf('/', colon) >= 0) {
      return absolute(value, text);
    }
    if (PASSWORD.matcher(text).lookingAt()) {
      throw credentials(value, "credential_secret");
    }
    if (!SCP_LIKE.matcher(text).matches() || MISTYPED.matcher(text).lookingAt()) {
      throw badUrl(value, "is not the address of a repository", FORMS);
    }
    return text;
  }

  static boolean isSsh(String repository) {
    return !repository.startsWith("/") && !repository.matches("https?://.*");
  }

  /** Exactly as it is written, since a server may tell a final slash from none. */
  static String endpoint(Value value) {
    Matcher url = URL.matcher(oneLine(value));
    if (!url.matches() || !url.group(1).matches("(?i)https?")) {
      throw badUrl(value, "needs an https or http address", "Write it as https://host/path.");
    }
    return remote(value, url, "key_secret");
  }

  static String baseUrl(Value value) {
    String address = endpoint(value);
    int end = address.length();
    while (address.charAt(end - 1) == '/') {
      end--;
    }
    return address.substring(0, end);
  }

  String folder(Value value) {
    String folder = absolute(value, oneLine(value));
    if (folder.equals("/")) {
      throw value.bad("cannot be the whole file system", "Name the folder of each tool.");
    }
    return folder;
  }

  static String host(Value value) {
    value.parsed(HostPattern::parse);
    return value.text();
  }

  private static String remote(Value value, Matcher url, String secretKey) {
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    String authority = url.group(2);
    if (scheme.equals("ssh") ? PASSWORD.matcher(authority).lookingAt() : authority.contains("@")) {
      throw credentials(value, secretKey);
    }
    Matcher parts = AUTHORITY.matcher(authority);
    if (!parts.matches() || (parts.group(1) != null && !isPort(parts.group(1)))) {
      throw badUrl(value, "has no valid host and port", "Write it as " + scheme + "://host/path.");
    }
    String address = scheme + "://" + authority + url.group(3);
    if (address.contains("?") || address.contains("#")) {
      throw badUrl(value, "cannot have a part after ? or #", "Remove that part.");
    }
    uri(value, address);
    return address;
  }

  private static boolean isPort(String digits) {
    int port = Integer.parseInt(digits);
    return port >= 1 && port <= 65_535;
  }

  private static String fileUrl(Value value, String text) {
    URI uri = uri(value, text.replace(" ", "%20"));
    String path = uri.getPath();
    boolean here = uri.getAuthority() == null || uri.getAuthority().equals("localhost");
    if (!here || path == null || !path.startsWith("/") || text.matches(".*[?#].*")) {
      throw badUrl(value, "is not the address of a local folder", "Write the plain path instead.");
    }
    return path;
  }

  private static URI uri(Value value, String address) {
    try {
      return new URI(address);
    } catch (URISyntaxException e) {
      throw badUrl(
          value,
          "is not a valid URL at character " + (e.getIndex() + 1),
          "Write special characters with %, such as %20 for a space.");
    }
  }

  private String absolute(Value value, String text) {
    if (text.startsWith("~") || text.startsWith("$")) {
      throw value.bad("starts with ~ or $, which are not expanded", "Write the full path.");
    }
    try {
      Path path = directory == null ? Path.of(text) : directory.resolve(text);
      if (!path.isAbsolute()) {
        throw value.bad(
            "is a relative path, and the team file's folder is not known", "Write the full path.");
      }
      return path.normalize().toString();
    } catch (InvalidPathException e) {
      throw value.bad(
          "is not a path that this system can spell", "Check it, and use a UTF-8 locale.");
    }
  }

  private static String oneLine(Value value) {
    String text = value.text();
    if (text.length() > 4096 || !Printable.line(text).equals(text)) {
      throw value.bad("is too long or holds a control character", "Write it on one line.");
    }
    return text;
  }

  private static Refusal credentials(Value value, String secretKey) {
    return value.refusal(
        "credentials-in-url",
        "holds a user name, password or token, which everyone in the team could read",
        "Remove the part up to @, name a secret under %s, and store it with \"countersign secret set\"."
            .formatted(secretKey));
  }

  private static Refusal badUrl(Value value, String fault, String remedy) {
    return value.refusal("bad-url", fault, remedy);
  }
}
