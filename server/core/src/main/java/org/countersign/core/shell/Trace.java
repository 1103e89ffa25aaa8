package org.countersign.core.shell;

import java.util.List;

/**
 * What a script would do if each of its branches ran, as far as its text tells.
 *
 * @param programs a wrapper such as {@code env} is followed by what it starts
 * @param reads the files that are redirected to a program
 * @param runsDownload whether it would run code that it has fetched
 * @param complete false if a part could not be read
 */
public record Trace(
    List<Program> programs,
    List<Write> writes,
    List<String> reads,
    boolean runsDownload,
    boolean complete) {
  /** Text that goes into a file. */
  public record Write(String path, String text) {}

  /** Takes time in proportion to the script's length, and leaves the trace incomplete past that. */
  public static Trace of(String script, String folder) {
    return new Walk(script.length()).trace(script, folder);
  }

  /** The script that runs exactly these words. */
  public static String quoted(List<String> words) {
    return String.join(
        " ", words.stream().map(word -> "'" + word.replace("'", "'\\''") + "'").toList());
  }
}
