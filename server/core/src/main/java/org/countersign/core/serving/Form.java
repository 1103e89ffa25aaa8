package org.countersign.core.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The encoding of queries, and of what is posted to an identity provider. */
public final class Form {
  public static final String TYPE = "application/x-www-form-urlencoded";

  private Form() {}

  public static String encode(Map<String, String> fields) {
    return new TreeMap<>(fields)
        .entrySet().stream()
            .map(field -> field.getKey() + "=" + encode(field.getValue()))
            .collect(Collectors.joining("&"));
  }

  public static String encode(String value) {
    return URLEncoder.encode(value, UTF_8);
  }

  public static String url(String address, Map<String, String> query) {
    return address + (address.contains("?") ? "&" : "?") + encode(query);
  }
}
