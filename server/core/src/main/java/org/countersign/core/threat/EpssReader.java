package org.countersign.core.threat;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * FIRST's daily scores: gzipped CSV, below a comment with the day on which they were worked out.
 */
final class EpssReader {
  private static final Fetcher.Limits LIMITS =
      new Fetcher.Limits(128 << 20, Duration.ofMinutes(10));
  private static final Pattern COMMENT = Pattern.compile("#.*score_date:([^,]+).*");
  private static final Duration OLDEST = Duration.ofDays(7);

  private EpssReader() {}

  static Harvest read(FeedFetch fetch) {
    return fetch
        .fetcher()
        .get(
            fetch.address() + "/epss_scores-current.csv.gz",
            LIMITS,
            in -> {
              try (InputStream csv = unpacked(in)) {
                return read(
                    fetch,
                    Documents.lines(new Capped(csv, LIMITS.bytes(), fetch.feed().title()), 1000));
              }
            });
  }

  /** A server that calls the file's gzip an encoding has had it undone already. */
  private static InputStream unpacked(InputStream in) throws IOException {
    InputStream buffered = new BufferedInputStream(in);
    buffered.mark(1);
    boolean plain = buffered.read() == '#';
    buffered.reset();
    return plain ? buffered : new GZIPInputStream(buffered);
  }

  private static Harvest read(FeedFetch fetch, Documents.Lines lines) throws IOException {
    Matcher comment = COMMENT.matcher(String.valueOf(lines.next()));
    Documents.require(
        comment.matches() && String.valueOf(lines.next()).startsWith("cve,epss"),
        "the comment and the header");
    Instant scored = Documents.time(comment.group(1));
    if (scored.isBefore(fetch.start().minus(OLDEST))) {
      throw fetch.outdated(scored);
    }
    Harvest harvest = fetch.harvest(true);
    fetch.dated(harvest, scored);
    for (String line; (line = lines.next()) != null; ) {
      if (!line.isEmpty()) {
        String[] cells = line.split(",", -1);
        double epss = cells.length < 3 ? -1 : Double.parseDouble(cells[1]);
        Documents.require(epss >= 0 && epss <= 1, "a probability");
        harvest.add(Documents.cve(cells[0]), cells[0], Facts.likely(epss));
      }
    }
    return harvest;
  }
}
