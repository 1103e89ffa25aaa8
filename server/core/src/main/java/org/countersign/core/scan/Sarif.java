package org.countersign.core.scan;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Findings as a SARIF 2.1.0 log, ready to be written as JSON. */
public final class Sarif {
  private Sarif() {}

  /** The notes say what was not scanned, or not listed. */
  public static Map<String, Object> of(List<Finding> findings, List<String> notes) {
    var rules =
        Arrays.stream(Rule.values())
            .map(rule -> object("id", rule.word(), "shortDescription", text(rule.description())))
            .toList();
    var notifications =
        notes.stream().map(note -> object("level", "note", "message", text(note))).toList();
    var run =
        object(
            "tool", object("driver", object("name", "Countersign", "rules", rules)),
            "invocations",
                List.of(
                    object(
                        "executionSuccessful", true, "toolExecutionNotifications", notifications)),
            "results", findings.stream().map(Sarif::result).toList(),
            "properties", object("verdict", Verdict.of(findings)));
    return object("version", "2.1.0", "runs", List.of(run));
  }

  private static Map<String, Object> result(Finding finding) {
    String level =
        switch (finding.severity()) {
          case HIGH -> "error";
          case MEDIUM -> "warning";
          case LOW -> "note";
        };
    var place =
        object(
            "artifactLocation",
            object("uri", uri(finding.path())),
            "region",
            object("startLine", finding.line()));
    return object(
        "ruleId", finding.rule().word(),
        "level", level,
        "message", text(finding.rule().description()),
        "locations", List.of(object("physicalLocation", place)),
        "partialFingerprints", object("countersign/v1", finding.fingerprint()));
  }

  private static String uri(String path) {
    String encoded =
        URLEncoder.encode(path, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
    return path.startsWith("/") ? "file://" + encoded : encoded;
  }

  private static Map<String, Object> text(String text) {
    return object("text", text);
  }

  /** Keeps the members' order, so that the same findings give the same bytes. */
  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }
}
