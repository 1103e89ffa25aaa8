package org.countersign.app.git;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** The LFS objects in a repository's cache. Each was checked against its digest on the way in. */
final class LfsStore {
  static final long LARGEST_OBJECT = 512L << 20;
  private static final int MARK = 'L';

  private final Path cache;
  private final LfsRemote remote;

  /** Why not, for those that were asked for in vain. A run's notes and its files so agree. */
  private final Map<LfsPointer, String> lacking = new ConcurrentHashMap<>();

  LfsStore(Path cache, LfsRemote remote) {
    this.cache = cache;
    this.remote = remote;
  }

  boolean has(LfsPointer pointer) throws IOException {
    return pointer.fits(pointer.in(cache));
  }

  /** Downloads what it can of those that are not here. */
  void fetch(Collection<LfsPointer> pointers) throws IOException {
    List<LfsPointer> wanted = new ArrayList<>();
    for (LfsPointer pointer : new LinkedHashSet<>(pointers)) {
      if (pointer.size() > LARGEST_OBJECT) {
        lacking.put(pointer, "An LFS file may have at most 512 MiB.");
      } else if (!lacking.containsKey(pointer) && !has(pointer)) {
        wanted.add(pointer);
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    String why =
        "The repository's LFS storage does not have the object. No other is asked, whatever .lfsconfig says.";
    try {
      remote.download(wanted, this);
    } catch (Refusal refusal) {
      why = refusal.getMessage();
    }
    for (LfsPointer pointer : wanted) {
      if (!has(pointer)) {
        lacking.putIfAbsent(pointer, why);
      }
    }
  }

  String whyLacking(LfsPointer pointer) {
    return lacking.getOrDefault(pointer, "The server's copy was lost.");
  }

  /** The object's file, which is downloaded if need be. Refuses if it cannot be had. */
  Path file(LfsPointer pointer) throws IOException {
    fetch(List.of(pointer));
    if (!has(pointer)) {
      throw Refusal.refused(
          "lfs-object-missing",
          "The content of the LFS object %s is needed, and cannot be had. %s"
              .formatted(pointer.oid(), whyLacking(pointer)),
          "Upload it with `git lfs push --all`, then retry.");
    }
    return pointer.in(cache);
  }

  /** Keeps what a remote has sent, if it is the object. */
  void take(LfsPointer pointer, InputStream content) throws IOException {
    if (!store(new Limited(content, pointer.size() + 1), pointer).equals(pointer)) {
      lacking.put(
          pointer, "What the repository's LFS storage sent does not have the pointer's digest.");
    }
  }

  LfsPointer add(InputStream content) throws IOException {
    return store(content, null);
  }

  private LfsPointer store(InputStream content, @Nullable LfsPointer expected) throws IOException {
    Path draft = Files.createTempFile(cache, "lfs", null);
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      LfsPointer pointer = LfsPointer.of(content, Channels.newOutputStream(channel));
      if (expected == null || expected.equals(pointer)) {
        channel.force(true);
        Files.createDirectories(OwnedFiles.parent(pointer.in(cache)));
        Files.move(draft, pointer.in(cache), ATOMIC_MOVE);
      }
      return pointer;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  LfsRemote remote() {
    return remote;
  }

  /** Writes those that are here, each as a mark, its size and its bytes. A pack may follow. */
  void writeTo(OutputStream out, Collection<LfsPointer> objects) throws IOException {
    DataOutputStream data = new DataOutputStream(out);
    for (LfsPointer pointer : objects) {
      if (has(pointer)) {
        data.write(MARK);
        data.writeLong(pointer.size());
        Files.copy(pointer.in(cache), data);
      }
    }
  }

  /** Takes in what {@link #writeTo} wrote, and returns what follows it. */
  InputStream readFrom(InputStream in) throws IOException {
    PushbackInputStream rest = new PushbackInputStream(in);
    int next = rest.read();
    for (; next == MARK; next = rest.read()) {
      add(new Limited(rest, new DataInputStream(rest).readLong()));
    }
    if (next >= 0) {
      rest.unread(next);
    }
    return rest;
  }

  /** Ends after so many bytes. */
  private static final class Limited extends InputStream {
    private final InputStream in;
    private long left;

    Limited(InputStream in, long bytes) {
      this.in = in;
      left = bytes;
    }

    @Override
    public int read() throws IOException {
      return left-- > 0 ? in.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = left > 0 ? in.read(bytes, offset, (int) Math.min(length, left)) : -1;
      left -= Math.max(0, count);
      return count;
    }
  }
}
