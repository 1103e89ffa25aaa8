package org.countersign.core.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.countersign.core.text.TextFile;

/**
 * A file's text, and all that it takes to write the same bytes again.
 *
 * @param mark its byte order mark, which is no part of the text
 */
record SavedText(Charset charset, String mark, String text) {
  static final SavedText NONE = new SavedText(UTF_8, "", "");

  static SavedText read(String path, byte[] bytes) {
    var _ = TextFile.decode(bytes, path);
    Charset charset = TextFile.charsetOf(bytes);
    String whole = new String(bytes, charset);
    String text = whole.replaceFirst("^\uFEFF++", "");
    return new SavedText(charset, whole.substring(0, whole.length() - text.length()), text);
  }

  /** That of the last whole line. */
  static String lineEnd(String text) {
    return text.startsWith("\r", text.lastIndexOf('\n') - 1) ? "\r\n" : "\n";
  }

  SavedText with(String other) {
    return new SavedText(charset, mark, other);
  }

  /** The region as it would be read back, where the encoding lacks some of its letters. */
  Region fit(Region region) {
    return new Region(
        region.name(), region.security(), new String(region.text().getBytes(charset), charset));
  }

  byte[] bytes() {
    return (mark + text).getBytes(charset);
  }
}
