package org.countersign.core.threat;

import org.countersign.core.Json;

/**
 * One line of a snapshot. No member holds a tab or a line feed.
 *
 * @param key what it is looked up by: a package's name, or a CVE id
 * @param id of the record that it comes from, which may have a row for each of several packages
 * @param seen the second at which a snapshot first had it
 * @param json its {@link Facts}
 */
public record Row(String key, String id, long seen, String json) {
  /** The key of a short list that is read whole. */
  public static final String LIST = "*";

  public static Row parse(String line) {
    String[] parts = line.split("\t", 4);
    return new Row(parts[0], parts[1], Long.parseLong(parts[2]), parts[3]);
  }

  public String line() {
    return key + "\t" + id + "\t" + seen + "\t" + json;
  }

  public Facts facts() {
    return Json.read(json, Facts.class);
  }
}
