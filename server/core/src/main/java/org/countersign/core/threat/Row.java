package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;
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

  /** Rows are spread over so many shards, by their keys. */
  public static final int SHARDS = 1024;

  public static int shardOf(String key) {
    CRC32 sum = new CRC32();
    sum.update(key.getBytes(UTF_8));
    return (int) (sum.getValue() % SHARDS);
  }

  public static Row parse(String line) {
    String[] parts = line.split("\t", 4);
    if (parts.length < 4) {
      throw new IllegalArgumentException("A row has four parts.");
    }
    return new Row(parts[0], parts[1], Long.parseLong(parts[2]), parts[3]);
  }

  public String line() {
    return key + "\t" + id + "\t" + seen + "\t" + json;
  }

  public Facts facts() {
    return Json.read(json, Facts.class);
  }
}
