package org.countersign.cli.invocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.countersign.core.Refusal;
import org.countersign.core.text.TextFile;

/** Reads and writes the files that the user names. {@code -} is standard input. */
public record UserFiles(Invocation invocation) {
  /** The name to use in messages. */
  public static String label(String name) {
    return name.equals("-") ? "standard input" : name;
  }

  /** The file as text, however it was saved. One with more bytes than the limit is refused. */
  public String text(String name, int limit) {
    return TextFile.decode(bytes(name, limit), label(name));
  }

  /** One item for each line that is neither blank nor a comment. A refusal names its line. */
  public <T> List<T> items(String name, Function<String, T> parser) {
    List<T> items = new ArrayList<>();
    List<String> lines = text(name, 1 << 20).lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
        try {
          items.add(parser.apply(lines.get(i)));
        } catch (Refusal e) {
          throw Refusal.badInput(
              e.code(), "%s:%d: %s".formatted(label(name), i + 1, e.reason()), e.remedy());
        }
      }
    }
    return items;
  }

  public byte[] bytes(String name, int limit) {
    byte[] bytes = start(name, limit + 1);
    if (bytes.length > limit) {
      throw Refusal.tooLarge(
          "file-too-large",
          "%s is larger than %d KiB.".formatted(label(name), limit / 1024),
          "Check that it is the right file, or shorten it.");
    }
    return bytes;
  }

  /** At most so many of the file's first bytes. */
  public byte[] start(String name, int count) {
    try (InputStream in = open(name)) {
      return in.readNBytes(count);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** For a file of any size. */
  public InputStream open(String name) throws IOException {
    return name.equals("-") ? invocation.in() : Files.newInputStream(invocation.resolve(name));
  }

  public static Refusal unreadable(String name, IOException failure) {
    return Refusal.badInput(
        "file-unreadable",
        "%s cannot be read: %s.".formatted(label(name), cause(failure)),
        "Check the path.");
  }

  public static Refusal unwritable(String name, IOException failure) {
    return Refusal.badInput(
        "file-unwritable",
        "%s cannot be written: %s.".formatted(name, cause(failure)),
        "Name another file.");
  }

  /** Writes a file that must not exist yet. */
  public void create(String name, String text) {
    write(name, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
  }

  public void replace(String name, byte[] bytes) {
    write(name, bytes);
  }

  private void write(String name, byte[] bytes, StandardOpenOption... options) {
    try {
      Files.write(invocation.resolve(name), bytes, options);
    } catch (FileAlreadyExistsException e) {
      throw Refusal.badInput(
          "file-exists",
          "%s exists already, and was left as it is.".formatted(name),
          "Name another file.");
    } catch (IOException e) {
      throw unwritable(name, e);
    }
  }

  private static String cause(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }
}
