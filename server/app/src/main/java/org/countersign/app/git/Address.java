package org.countersign.app.git;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A repository's url, taken apart.
 *
 * @param scheme {@code file}, {@code http}, {@code https} or {@code ssh}
 * @param service all that comes before the path, as it was written; empty for a folder
 * @param host in lower case
 * @param port -1 for the scheme's own
 * @param path as it was written. It lacks the first slash in {@code user@host:path}.
 */
public record Address(String scheme, String service, String host, int port, String path) {
  private static final String HOST = "(?:[\\w.~+-]+@)?(?<host>\\w[\\w.-]*|\\[[0-9a-fA-F:]+])";
  private static final Pattern URL =
      Pattern.compile(
          "(?<service>(?<scheme>(?i:https?|ssh))://"
              + HOST
              + "(?::(?<port>\\d{1,5}))?)(?<path>/[^@]+)");
  private static final Pattern SHORT_SSH =
      Pattern.compile("(?<service>" + HOST + ":)(?<path>(?!//|:)[^@]+)");

  /**
   * Empty for another kind of url, and for one with a password, a query, a way up or an escape
   * other than a space.
   */
  public static Optional<Address> of(String url) {
    if (url.length() > 1000
        || url.matches("(?s).*(\\p{Cc}|[?#\\\\]|[/:]\\.{1,2}(/|$)|%(?!20)|:-).*")) {
      return Optional.empty();
    }
    String folder = url.replaceFirst("^file://(?=/)", "");
    if (folder.startsWith("/")) {
      return Optional.of(new Address("file", "", "", -1, folder.replaceFirst("(?<=.)/+$", "")));
    }
    Matcher full = URL.matcher(url);
    if (full.matches()) {
      String scheme = full.group("scheme").toLowerCase(Locale.ROOT);
      int port = full.group("port") == null ? -1 : Integer.parseInt(full.group("port"));
      int usual = scheme.equals("ssh") ? 22 : scheme.equals("https") ? 443 : 80;
      return Optional.of(
          of(
              scheme,
              scheme + full.group("service").substring(scheme.length()),
              port == usual ? -1 : port,
              full));
    }
    Matcher brief = SHORT_SSH.matcher(url);
    return brief.matches()
        ? Optional.of(of("ssh", brief.group("service"), -1, brief))
        : Optional.empty();
  }

  private static Address of(String scheme, String service, int port, Matcher parts) {
    return new Address(
        scheme,
        service,
        parts.group("host").toLowerCase(Locale.ROOT),
        port,
        parts.group("path").replaceFirst("/+$", ""));
  }

  /** A submodule's url, which may start from this repository with {@code ./} or {@code ../}. */
  Optional<Address> resolve(String url) {
    if (!url.startsWith("./") && !url.startsWith("../")) {
      return of(url);
    }
    List<String> names = new ArrayList<>(List.of(path.replaceFirst("^/", "").split("/", -1)));
    for (String name : url.split("/", -1)) {
      if (name.equals("..") && names.isEmpty()) {
        return Optional.empty();
      } else if (name.equals("..")) {
        names.removeLast();
      } else if (!name.equals(".") && !name.isEmpty()) {
        names.add(name);
      }
    }
    return of(service + (path.startsWith("/") ? "/" : "") + String.join("/", names));
  }

  boolean isFolder() {
    return scheme.equals("file");
  }

  /** Whether it is the same service, or the SSH and the HTTP side of one host. */
  boolean isSameForge(Address other) {
    return host.equals(other.host)
        && (scheme.equals(other.scheme)
            ? port == other.port
            : scheme.equals("ssh") != other.scheme.equals("ssh"));
  }

  /** A forge ignores letter case and {@code .git} in a repository's name, and a disk does not. */
  public boolean isSameRepository(Address other) {
    return isSameForge(other)
        && (isFolder() ? folder().equals(other.folder()) : name().equalsIgnoreCase(other.name()));
  }

  /** The other's repository, reached in the way that this one is. */
  Address withPathOf(Address other) {
    boolean alike =
        scheme.equals(other.scheme) && service.endsWith(":") == other.service.endsWith(":");
    return new Address(
        scheme,
        service,
        host,
        port,
        alike ? other.path : other.path.replaceFirst("^/?", path.startsWith("/") ? "/" : ""));
  }

  String url() {
    return service + path;
  }

  /** A working copy and its git folder are one repository. */
  private String folder() {
    return path.replaceAll("/+", "/").replaceFirst("/\\.git$", "");
  }

  private String name() {
    return folder().replaceAll("(?i)^/|\\.git$", "");
  }
}
