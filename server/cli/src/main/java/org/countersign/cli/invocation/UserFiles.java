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
