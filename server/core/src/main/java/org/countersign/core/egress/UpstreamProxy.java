package org.countersign.core.egress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The company's own proxy. Its text form is its address, and never holds the password. */
public final class UpstreamProxy {
  private final Target address;
  private final String user;
  private final String password;
  private final List<Bypass> bypass;

  /** The user is empty if the proxy wants none. */
  UpstreamProxy(Target address, String user, String password, List<Bypass> bypass) {
    this.address = address;
    this.user = user;
    this.password = password;
    this.bypass = List.copyOf(bypass);
  }

  public Target address() {
    return address;
  }

  /** Loopback and link-local hosts never go through it: there they would be other machines. */
  public boolean carries(Target target) {
    return EgressRules.kindByName(target.host()).isRouted()
        && bypass.stream().noneMatch(entry -> entry.covers(target));
  }

  /** The value of {@code Proxy-Authorization}. */
  public Optional<String> authorization() {
    return user.isEmpty() ? Optional.empty() : Optional.of("Basic " + encodedPair());
  }

  /** For a program that the server starts outside any sandbox. */
  public String urlWithPassword() {
    return "http://" + (user.isEmpty() ? "" : inUrl(user) + ":" + inUrl(password) + "@") + address;
  }

  /** The hosts that such a program is to reach directly. */
  public List<String> directHosts() {
    return Stream.concat(
            Stream.of("localhost", "127.0.0.1", "[::1]"), Bypass.hosts(bypass).stream())
        .distinct()
        .toList();
  }

  /** What such a program said, without the password. */
  public String masked(String text) {
    return password.isEmpty()
        ? text
        : text.replace(encodedPair(), "***")
            .replace(inUrl(password), "***")
            .replace(password, "***");
  }

  private String encodedPair() {
    return Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  private static String inUrl(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
