package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** File operations on raw names, in any locale, that follow no link. */
final class Disk {
  /** Nothing lies below it, so the look that {@link Path#toUri} takes there finds nothing. */
  private static final Path NOWHERE = Path.of("/dev/null");

  private Disk() {}

  static Path resolve(Path folder, String raw) {
    return folder.resolve(path(raw));
  }

  static String name(Path file) {
    return raw(Objects.requireNonNull(file.getFileName()));
  }

  static @Nullable PosixFileAttributes stat(Path file) throws IOException {
    try {
      return Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  static boolean isExecutable(PosixFileAttributes file) {
    return file.permissions().contains(PosixFilePermission.OWNER_EXECUTE);
  }

  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }

  static String readLink(Path link) throws IOException {
    return raw(Files.readSymbolicLink(link));
  }

  static void createLink(Path link, String target) throws IOException {
    if (target.contains("//")) {
      symlink(target, raw(link));
    } else {
      Files.createSymbolicLink(link, path(target));
    }
  }

  /** The id that the file would have as a blob. The JDK's SHA-1 is faster than JGit's. */
  static ObjectId blobId(Path file, long size) throws IOException {
    MessageDigest digest = Constants.newMessageDigest();
    digest.update(Names.bytes("blob " + size + "\0"));
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      byte[] buffer = new byte[Math.clamp(size, 1, 1 << 16)];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        digest.update(buffer, 0, count);
      }
    }
    return ObjectId.fromRaw(digest.digest());
  }

  /** Deletes a file, link or folder, if it is there. */
  static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      for (Path child : list(path)) {
        delete(child);
      }
    }
    if (Files.exists(path, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(path);
    }
  }

  /** A URI's percent escapes are the one way to give Java a path's exact bytes. */
  private static Path path(String raw) {
    if (isAscii(raw) && (!raw.endsWith("/") || raw.equals("/"))) {
      return Path.of(raw);
    }
    boolean absolute = raw.startsWith("/");
    String escaped =
        HexFormat.of().withPrefix("%").formatHex(Names.bytes(raw.substring(absolute ? 1 : 0)));
    Path path = Path.of(URI.create("file:///" + escaped));
    return absolute ? path : path.subpath(0, path.getNameCount());
  }

  private static String raw(Path path) {
    String text = path.toString();
    if (isAscii(text)) {
      return text;
    }
    String escaped = NOWHERE.resolve(path).toUri().getRawPath();
    StringBuilder raw = new StringBuilder();
    int at = path.isAbsolute() ? 0 : NOWHERE.toString().length() + 1;
    while (at < escaped.length()) {
      boolean escape = escaped.charAt(at) == '%';
      raw.append(
          escape ? (char) HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
      at += escape ? 3 : 1;
    }
    // The URI of an existing folder gains a slash.
    return raw.substring(0, raw.length() - (escaped.endsWith("/") && !text.endsWith("/") ? 1 : 0));
  }

  private static boolean isAscii(String text) {
    return text.chars().allMatch(c -> c < 0x80);
  }

  /** No Path can hold a doubled slash, and a link's target is content. */
  private static void symlink(String target, String link) throws IOException {
    Linker linker = Linker.nativeLinker();
    MethodHandle symlink =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("symlink"),
            FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
    int status;
    try (Arena arena = Arena.ofConfined()) {
      status =
          (int)
              symlink.invokeExact(
                  arena.allocateFrom(target, ISO_8859_1), arena.allocateFrom(link, ISO_8859_1));
    } catch (Throwable e) {
      throw new IOException("Cannot call symlink", e);
    }
    if (status != 0) {
      throw new FileSystemException(Names.quoted(link), null, "cannot create the link");
    }
  }
}
