package org.countersign.acceptance.rights;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and ids for the gaps of an address, each by the segment that stands before its gap. */
record Samples(Map<String, String> bySegment) {
  private static final Pattern IN_PATH = Pattern.compile("(?<=/)([\\w-]+)/(?:\\{[^}]+}|:\\w+)");
  private static final Pattern IN_BODY = Pattern.compile("<([\\w-]+)>");

  Samples with(Map<String, String> others) {
    Map<String, String> all = new HashMap<>(bySegment);
    all.putAll(others);
    return new Samples(all);
  }

  String path(String pattern) {
    return IN_PATH.matcher(pattern).replaceAll(gap -> gap.group(1) + "/" + quoted(gap.group(1)));
  }

  String body(String pattern) {
    return IN_BODY.matcher(pattern).replaceAll(gap -> quoted(gap.group(1)));
  }

  String of(String segment) {
    String sample = bySegment.get(segment);
    if (sample == null) {
      throw new AssertionError(
          "Give Tenants.java a sample of what follows '%s/' in an address.".formatted(segment));
    }
    return sample;
  }

  /** An answer about the others, as it would read about these. */
  String reword(String answer, Samples others) {
    String reworded = answer;
    for (String segment : bySegment.keySet()) {
      reworded = reworded.replace(others.of(segment), of(segment));
    }
    return reworded;
  }

  private String quoted(String segment) {
    return Matcher.quoteReplacement(of(segment));
  }
}
