package org.countersign.app.keys;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.countersign.core.Refusal;
import org.countersign.core.text.TextFile;

/** Reads the small text files of a key source. No fault quotes them, since they hold secrets. */
final class SourceFiles {
  private static final int LARGEST = 16_384;

  private SourceFiles() {}

  static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return TextFile.decode(in.readNBytes(LARGEST), file.toString());
    } catch (NoSuchFileException e) {
      throw new SourceFault(
          "key-source-missing", "There is no file " + file + ".", "put it back.", e);
    } catch (IOException e) {
      throw new SourceFault(
          "key-source-missing",
          "The file " + file + " cannot be read.",
          "let the server's user read it.",
          e);
    } catch (Refusal e) {
      throw new SourceFault(
          "key-source-invalid",
          "The file " + file + " is not text.",
          "save it in UTF-8, and a key as PEM.",
          e);
    }
  }
}
