package org.countersign.app.git;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.countersign.core.Refusal;
import org.eclipse.jgit.internal.storage.file.FileRepository;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.PackParser;

/** A cache as a fetch from strangers sees it: it takes only so much. JGit has no such setting. */
final class BoundedFetch extends FileRepository {
  static final String TOO_LARGE = "mailbox-too-large";

  /** Each takes heap while its pack is indexed. */
  static final int MOST_OBJECTS = 600_000;

  private static final int HEADER = 12;

  /**
   * What a fetch may bring.
   *
   * @param bytes for the cache as a whole, so that many small fetches get no further
   * @param tooLarge makes the refusal
   */
  record Limit(long bytes, int largestObject, Supplier<Refusal> tooLarge) {
    static Limit ofMailbox(long bytes) {
      return new Limit(bytes, 16 << 20, BoundedFetch::tooLarge);
    }
  }

  private final Repository cache;
  private final Limit limit;

  BoundedFetch(Repository cache, Limit limit) throws IOException {
    super(cache.getDirectory());
    this.cache = cache;
    this.limit = limit;
  }

  static Refusal tooLarge() {
    return Refusal.tooLarge(
        TOO_LARGE, "The mailbox holds more than the server fetches.", "Move to a new mailbox.");
  }

  @Override
  public ObjectInserter newObjectInserter() {
    ObjectInserter inserter = cache.newObjectInserter();
    return new ObjectInserter.Filter() {
      @Override
      protected ObjectInserter delegate() {
        return inserter;
      }

      @Override
      public PackParser newPackParser(InputStream in) throws IOException {
        PackParser parser = inserter.newPackParser(new Metered(in, room()));
        parser.setMaxObjectSizeLimit(limit.largestObject());
        return parser;
      }
    };
  }

  private long room() throws IOException {
    long room = limit.bytes();
    for (Path file : Disk.list(Cache.objects(cache).getPackDirectory().toPath())) {
      room -= file.toFile().length();
    }
    return room;
  }

  /** A pack, which ends in a refusal once it is too long or announces too many objects. */
  private final class Metered extends FilterInputStream {
    private final ByteBuffer header = ByteBuffer.allocate(HEADER);
    private long room;

    Metered(InputStream in, long room) {
      super(in);
      this.room = room;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = in.read(bytes, offset, length);
      if (read > 0) {
        room -= read;
        header.put(bytes, offset, Math.min(read, header.remaining()));
      }
      if (room < 0
          || Integer.toUnsignedLong(header.getInt(HEADER - Integer.BYTES)) > MOST_OBJECTS) {
        throw limit.tooLarge().get();
      }
      return read;
    }
  }
}
