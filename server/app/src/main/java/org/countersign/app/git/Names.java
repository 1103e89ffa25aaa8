package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Collection;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Git's names are bytes. Inside this package a name or path is "raw": a string with one character
 * for each byte. It is "shown" only on the way out.
 */
final class Names {
  /** Leaves room for the workspace's own folder within Linux's 4,096 bytes. */
  static final int LONGEST_PATH = 3072;

  /** Folders are read by recursion, which a bot must not be able to drive past a thread's stack. */
  static final int DEEPEST = 200;

  private static final int LONGEST_NAME = 255;
  private static final int MOST_LISTED = 20;
  private static final Pattern ESCAPE = Pattern.compile("\\\\x([89a-f][0-9a-f]|5c)");
  private static final Pattern IGNORED_BY_HFS =
      Pattern.compile("[\\x{200c}-\\x{200f}\\x{202a}-\\x{202e}\\x{206a}-\\x{206f}\\x{feff}]");
  private static final Pattern DOT_GIT =
      Pattern.compile("(?is)(.*\\\\)?(\\.git|git~1)[. ]*([:\\\\].*)?");

  private Names() {}

  static String raw(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  /** The inverse of {@link #shown}. */
  static String raw(String shown) {
    return ESCAPE
        .matcher(raw(shown.getBytes(UTF_8)))
        .replaceAll(escape ->
            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  static byte[] bytes(String raw) {
    return raw.getBytes(ISO_8859_1);
  }

  /** The true name. A backslash that would read as an escape is escaped, so no two look alike. */
  static String shown(String raw) {
    return decode(bytes(ESCAPE.matcher(raw).replaceAll("\\\\x5cx$1")));
  }

  /** UTF-8, with each byte that is not as {@code \xNN}. */
  static String decode(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length * 4);
    while (decoder.decode(in, out, true).isError()) {
      out.put("\\x").put(HexFormat.of().toHexDigits(in.get()));
    }
    return out.flip().toString();
  }

  /** A path for use in a sentence: on one line, and without terminal controls. */
  static String quoted(String raw) {
    StringBuilder text = new StringBuilder();
    for (char c : shown(raw).toCharArray()) {
      text.append(Character.isISOControl(c) ? "\\x%02x".formatted((int) c) : String.valueOf(c));
    }
    return text.toString();
  }

  static String listed(Collection<String> raw) {
    String first =
        raw.stream().limit(MOST_LISTED).map(Names::quoted).collect(Collectors.joining(", "));
    return raw.size() > MOST_LISTED
        ? first + " and " + (raw.size() - MOST_LISTED) + " more"
        : first;
  }

  static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }

  static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** Whether some file system takes the name for .git. */
  static boolean isDotGit(String name) {
    String text = IGNORED_BY_HFS.matcher(new String(bytes(name), UTF_8)).replaceAll("");
    return DOT_GIT.matcher(text).matches();
  }

  /** Whether a file of this name may be written into, or read from, the folder. */
  static boolean isSafe(String folder, String name) {
    return !name.isEmpty()
        && name.length() <= LONGEST_NAME
        && folder.length() + name.length() < LONGEST_PATH
        && folder.chars().filter(c -> c == '/').count() + 1 < DEEPEST
        && !name.equals(".")
        && !name.equals("..")
        && name.indexOf('/') < 0
        && !isDotGit(name);
  }
}
