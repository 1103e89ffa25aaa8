package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A snapshot with its rows, as a bundle holds it: gzipped lines in the order of their shards, under
 * the snapshot's digest.
 */
public final class PackedSnapshot {
  private static final int LONGEST_ROW = 16 << 20;

  private final Snapshot snapshot;
  private final byte[] rows;

  PackedSnapshot(Snapshot snapshot, byte[] rows) {
    this.snapshot = snapshot;
    this.rows = rows;
  }

  /** Runs the fetch, which may build on the earlier one. */
  public static PackedSnapshot of(FeedFetch fetch, @Nullable PackedSnapshot before) {
    Harvest harvest = fetch.run();
    Harvest old = before == null || harvest.isWhole() ? fetch.harvest(true) : before.harvest();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    long records = 0;
    try (Writer out = new OutputStreamWriter(new GZIPOutputStream(packed), UTF_8)) {
      for (int shard = 0; shard < Row.SHARDS; shard++) {
        // When a row was first seen is for each server to say.
        List<String> lines =
            harvest.lines(shard, old.lines(shard, List.of(), Instant.EPOCH), Instant.EPOCH);
        records += harvest.count(lines);
        for (String line : lines) {
          out.append(line).append('\n');
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] rows = packed.toByteArray();
    return new PackedSnapshot(fetch.snapshot(harvest, Sha256.hex(rows), records), rows);
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  byte[] rows() {
    return rows;
  }

  /** Sanitised again, since the machine that signed it may have an older release. */
  public Harvest harvest() {
    Harvest harvest = new Harvest(snapshot.feed(), true, _ -> {});
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(rows))) {
      Documents.Lines lines =
          Documents.lines(
              new Capped(in, 2 * Harvest.LARGEST, snapshot.feed().title()), LONGEST_ROW);
      for (String line; (line = lines.next()) != null; ) {
        Row row = Row.parse(line);
        harvest.add(row.key(), row.id(), row.facts());
      }
      return harvest;
    } catch (IOException | JacksonException | IllegalArgumentException e) {
      throw Bundle.malformed();
    }
  }
}
