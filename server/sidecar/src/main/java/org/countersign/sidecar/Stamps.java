package org.countersign.sidecar;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Remembers the files that went into a pod, so that only those that changed are sent back. */
final class Stamps {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private final Set<Long> stamps = new HashSet<>();

  static Map<String, Object> attributes(Path path) throws IOException {
    return Files.readAttributes(path, "unix:mode,ino,size,ctime,lastModifiedTime", NOFOLLOW_LINKS);
  }

  void add(Path path) throws IOException {
    stamps.add(stamp(path, attributes(path)));
  }

  boolean has(Path path, Map<String, Object> attributes) {
    return !stamps.isEmpty() && stamps.contains(stamp(path, attributes));
  }

  /** With the path, since the files of a folder that was moved keep all else. */
  private static long stamp(Path path, Map<String, Object> attributes) {
    long stamp = 0;
    String text = path.toString();
    for (int i = 0; i < text.length(); i++) {
      stamp = mix(stamp, text.charAt(i));
    }
    for (String name : List.of("mode", "ino", "size", "ctime", "lastModifiedTime")) {
      Object value = Objects.requireNonNull(attributes.get(name));
      stamp =
          mix(
              stamp,
              value instanceof FileTime time
                  ? time.to(TimeUnit.NANOSECONDS)
                  : ((Number) value).longValue());
    }
    return stamp;
  }

  private static long mix(long stamp, long value) {
    return Long.rotateLeft((stamp ^ value) * MIX, 29);
  }
}
