package org.countersign.core.threat;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.countersign.core.text.Printable;

/** One ecosystem of OSV's export: its archive, or the records that its list of changes names. */
final class OsvReader {
  private static final Fetcher.Limits ARCHIVE =
      new Fetcher.Limits(2L << 30, Duration.ofMinutes(60));
  private static final Fetcher.Limits CHANGES =
      new Fetcher.Limits(256 << 20, Duration.ofMinutes(10));
  private static final Fetcher.Limits RECORD = new Fetcher.Limits(16 << 20, Duration.ofMinutes(5));
  private static final long MOST_UNPACKED = 8L << 30;
  private static final int MOST_FILES = 5_000_000;

  /** Beyond this, the archive is quicker. */
  private static final int MOST_CHANGES = 1000;

  /** Only the archive shows that a record was deleted. */
  private static final Duration WHOLE_AFTER = Duration.ofDays(7);

  /** The newest record may have been deleted, so an archive's date may go back a little. */
  private static final Duration MOST_BACK = Duration.ofDays(2);

  private final FeedFetch fetch;
  private final Ecosystem ecosystem;
  private final String folder;

  OsvReader(FeedFetch fetch) {
    this.fetch = fetch;
    ecosystem = Objects.requireNonNull(fetch.feed().ecosystem());
    folder = fetch.address() + "/" + ecosystem.osvName() + "/";
  }

  Harvest read() {
    Snapshot before = fetch.before();
    return fetch
        .cursor()
        .filter(_ -> before != null && before.wholeAt().isAfter(fetch.start().minus(WHOLE_AFTER)))
        .flatMap(this::increment)
        .orElseGet(this::whole);
  }

  private Harvest whole() {
    Harvest harvest = fetch.fetcher().get(folder + "all.zip", ARCHIVE, this::archive);
    Instant newest = harvest.cursor();
    if (newest != null && fetch.cursor().filter(newest.plus(MOST_BACK)::isBefore).isPresent()) {
      throw fetch.outdated(newest);
    }
    return harvest;
  }

  /** Empty if the archive must be read instead. */
  private Optional<Harvest> increment(Instant cursor) {
    List<String> ids =
        fetch
            .fetcher()
            .find(
                folder + "modified_id.csv",
                CHANGES,
                in -> changed(in, cursor.minus(FeedFetch.OVERLAP)))
            .flatMap(found -> found)
            .orElse(null);
    // A list that is up to date names at least the record that the cursor came from.
    if (ids == null || ids.isEmpty()) {
      return Optional.empty();
    }
    Harvest harvest = fetch.harvest(false);
    harvest.reach(cursor);
    for (String id : ids) {
      if (fetch
          .fetcher()
          .find(
              folder + id + ".json",
              RECORD,
              in -> {
                Documents.require(add(in, harvest).equals(id), "the record that was asked for");
                return id;
              })
          .isEmpty()) {
        return Optional.empty();
      }
    }
    return Optional.of(harvest);
  }

  /** The list has the newest first. Only a line from before the date shows that none is missing. */
  private static Optional<List<String>> changed(InputStream in, Instant since) throws IOException {
    Documents.Lines lines = Documents.lines(in, 1000);
    List<String> ids = new ArrayList<>();
    for (String line; ids.size() <= MOST_CHANGES && (line = lines.next()) != null; ) {
      String[] cells = line.split(",", 2);
      Documents.require(cells.length == 2 && OsvRecord.isId(cells[1]), "a date and an id");
      if (Documents.time(cells[0]).isBefore(since)) {
        return Optional.of(ids);
      }
      ids.add(cells[1]);
    }
    return Optional.empty();
  }

  private Harvest archive(InputStream in) throws IOException {
    Harvest harvest = fetch.harvest(true);
    ZipEnd end = new ZipEnd(in);
    try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(end, 64 << 10))) {
      InputStream unpacked = new Capped(zip, MOST_UNPACKED, fetch.feed().title());
      int files = 0;
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        Documents.require(++files <= MOST_FILES, "fewer files");
        InputStream file = new Capped(unpacked, RECORD.bytes(), Printable.quoted(entry.getName()));
        if (entry.getName().endsWith(".json")) {
          var _ = add(file, harvest);
        }
        file.transferTo(OutputStream.nullOutputStream());
      }
      Documents.require(end.counts(files), "the archive's end");
    }
    return harvest;
  }

  /** Returns the record's id. */
  private String add(InputStream in, Harvest harvest) {
    OsvRecord record = OsvRecord.read(in);
    harvest.replace(record.id());
    record.byPackage(ecosystem).forEach((name, facts) -> harvest.add(name, record.id(), facts));
    fetch.reach(harvest, record.modified());
    return record.id();
  }
}
