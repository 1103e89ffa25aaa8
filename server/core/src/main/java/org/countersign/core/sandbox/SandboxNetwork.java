package org.countersign.core.sandbox;

import static org.countersign.core.sandbox.SandboxPaths.GATEWAY_PORT;
import static org.countersign.core.sandbox.SandboxPaths.GATEWAY_URL;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Tells the programs in a sandbox where the gateway is. This confines nothing: a program that
 * ignores it finds no network.
 */
public final class SandboxNetwork {
  private static final String DIRECT = "127.0.0.1,localhost";
  private static final String JVM_DIRECT = DIRECT.replace(',', '|');

  private static final List<String> JVM_PROXY =
      List.of(
          "http.proxyHost=127.0.0.1",
          "http.proxyPort=" + GATEWAY_PORT,
          "https.proxyHost=127.0.0.1",
          "https.proxyPort=" + GATEWAY_PORT);

  private SandboxNetwork() {}

  public static Map<String, String> environment() {
    Map<String, String> variables = new TreeMap<>();
    for (String name :
        List.of(
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "http_proxy",
            "https_proxy",
            "npm_config_proxy",
            "npm_config_https_proxy",
            "YARN_HTTP_PROXY",
            "YARN_HTTPS_PROXY")) {
      variables.put(name, GATEWAY_URL);
    }
    for (String name : List.of("NO_PROXY", "no_proxy", "npm_config_noproxy")) {
      variables.put(name, DIRECT);
    }
    variables.put("NODE_USE_ENV_PROXY", "1");
    // A JVM leaves loopback out of its proxy by itself.
    variables.put(
        "JAVA_TOOL_OPTIONS",
        JVM_PROXY.stream().map(setting -> "-D" + setting).collect(Collectors.joining(" ")));
    return variables;
  }

  /** Files for the sandbox's home, by relative path. Maven's resolver reads no variable. */
  public static Map<String, String> homeFiles() {
    return Map.of(
        ".m2/settings.xml",
        "<settings>\n  <proxies>\n"
            + mavenProxy("http")
            + mavenProxy("https")
            + "  </proxies>\n</settings>\n",
        ".gradle/gradle.properties",
        JVM_PROXY.stream()
            .map(setting -> "systemProp." + setting + "\n")
            .collect(Collectors.joining()));
  }

  private static String mavenProxy(String protocol) {
    return """
        <proxy>
          <id>gateway-%s</id>
          <protocol>%s</protocol>
          <host>127.0.0.1</host>
          <port>%s</port>
          <nonProxyHosts>%s</nonProxyHosts>
        </proxy>
    """
        .formatted(protocol, protocol, GATEWAY_PORT, JVM_DIRECT);
  }
}
