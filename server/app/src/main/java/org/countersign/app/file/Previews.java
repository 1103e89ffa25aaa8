package org.countersign.app.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.countersign.app.git.Clone;
import org.countersign.app.git.PlainFiles;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.file.FilePreview;
import org.countersign.core.scan.Scanner;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Decides how a file is shown. Only its first bytes make it an image, never its name. */
public final class Previews {
  static final int LARGEST = 5 << 20;
  static final int LONGEST_TEXT = 200_000;
  private static final int MOST_CELLS = 10_000;
  private static final Map<String, Pattern> IMAGES =
      Map.of(
          "image/png", Pattern.compile("\\x89PNG\\r\\n\\x1a\\n"),
          "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
          "image/gif", Pattern.compile("GIF8[79]a"),
          "image/webp", Pattern.compile("(?s)RIFF....WEBP"));

  /** ZIP, which office files are too; PDF; gzip; and the older office files. */
  private static final Pattern PACKED =
      Pattern.compile("PK\\x03\\x04|%PDF-|\\x1f\\x8b|\\xd0\\xcf\\x11\\xe0");

  private Previews() {}

  public static FilePreview of(Clone git, CommitId commit, String path) {
    PlainFiles files = new PlainFiles(git);
    long size = files.size(commit, path).orElseThrow(() -> KeptRepository.noFile(path));
    if (size > LARGEST) {
      return download(path, size);
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    files.copy(commit, path, content);
    return of(path, content.toByteArray());
  }

  public static FilePreview of(String path, byte[] content) {
    if (content.length > LARGEST) {
      return download(path, content.length);
    }
    for (Map.Entry<String, Pattern> image : IMAGES.entrySet()) {
      if (startsWith(content, image.getValue())) {
        String url =
            "data:%s;base64,%s"
                .formatted(image.getKey(), Base64.getEncoder().encodeToString(content));
        return new FilePreview(
            path, content.length, FilePreview.Kind.IMAGE, null, null, null, url, false);
      }
    }
    String whole;
    try {
      whole = Printable.of(TextFile.decode(content, path));
    } catch (Refusal notText) {
      return download(path, content.length);
    }
    String text = Printable.clip(whole, LONGEST_TEXT);
    boolean cut = whole.length() > LONGEST_TEXT;
    String ending = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    String html =
        ending.equals("md") || ending.equals("markdown") ? Markdown.html(text).orElse(null) : null;
    List<List<String>> rows = Scanner.isTable(path) ? rows(text) : null;
    FilePreview.Kind kind =
        html != null
            ? FilePreview.Kind.MARKDOWN
            : rows != null ? FilePreview.Kind.TABLE : FilePreview.Kind.TEXT;
    return new FilePreview(path, content.length, kind, text, html, rows, null, cut);
  }

  /** Whether its text is compressed, and so hidden from the scanner. */
  static boolean isPacked(byte[] content) {
    return startsWith(content, PACKED);
  }

  /** Null for what is no table, or too large for one. It is then shown as text. */
  private static @Nullable List<List<String>> rows(String text) {
    String first = text.stripLeading().lines().findFirst().orElse("").replaceAll("\"[^\"]*+\"", "");
    char separator =
        Stream.of(';', '\t', ',')
            .max(Comparator.comparingLong(each -> first.chars().filter(c -> c == each).count()))
            .orElseThrow();
    try (CSVParser parser =
        CSVParser.parse(text, CSVFormat.DEFAULT.builder().setDelimiter(separator).get())) {
      List<List<String>> rows = parser.stream().map(CSVRecord::toList).toList();
      return rows.isEmpty() || rows.stream().mapToInt(List::size).sum() > MOST_CELLS ? null : rows;
    } catch (IOException | UncheckedIOException malformed) {
      return null;
    }
  }

  private static boolean startsWith(byte[] content, Pattern start) {
    return start
        .matcher(new String(content, 0, Math.min(content.length, 16), StandardCharsets.ISO_8859_1))
        .lookingAt();
  }

  private static FilePreview download(String path, long bytes) {
    return new FilePreview(path, bytes, FilePreview.Kind.DOWNLOAD, null, null, null, null, false);
  }
}
