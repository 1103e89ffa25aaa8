package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.countersign.core.shell.Gaps;
import org.countersign.core.shell.Unreadable;

/** Cuts JavaScript into strings, names and signs. */
final class ScriptTokens {
  /** A string's text is decoded. */
  record Token(String text, boolean string, boolean onNewLine) {
    boolean is(String code) {
      return !string && text.equals(code);
    }

    boolean isAnyOf(String signs) {
      return !string && text.length() == 1 && signs.contains(text);
    }
  }

  private final String script;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private boolean onNewLine;

  private ScriptTokens(String script) {
    this.script = script;
  }

  static List<Token> of(String script) {
    ScriptTokens reader = new ScriptTokens(script);
    while (reader.at < script.length()) {
      reader.read();
    }
    return reader.tokens;
  }

  private void read() {
    int start = at;
    char c = next();
    if (script.startsWith("//", start)) {
      int end = script.indexOf('\n', at);
      at = end < 0 ? script.length() : end;
    } else if (script.startsWith("/*", start)) {
      var _ = upTo("*/");
    } else if (c == '"' || c == '\'' || c == '`' || (c == '/' && awaitsValue())) {
      add(string(c), true);
    } else if (Character.isWhitespace(c)) {
      onNewLine |= c == '\n';
    } else if (c == '\\') {
      throw new Unreadable("A name is spelt with escapes.");
    } else {
      while (Character.isJavaIdentifierPart(c)
          && at < script.length()
          && Character.isJavaIdentifierPart(script.charAt(at))) {
        at++;
      }
      add(script.substring(start, at), false);
    }
  }

  /** Then a slash begins a regular expression. */
  private boolean awaitsValue() {
    return tokens.isEmpty() || tokens.getLast().isAnyOf("(,=:[!&|?;");
  }

  /** A line that begins with a sign goes on with the one before. */
  private void add(String text, boolean string) {
    boolean begins = onNewLine && (string || Character.isJavaIdentifierPart(text.charAt(0)));
    tokens.add(new Token(text, string, begins));
    onNewLine = false;
  }

  private String string(char quote) {
    boolean raw = quote == '`' && takesRaw();
    StringBuilder text = new StringBuilder();
    for (char c = next(); c != quote; c = next()) {
      if (c == '\\') {
        text.append(raw ? "\\" + next() : escaped());
      } else if (quote == '`' && c == '$' && script.startsWith("{", at)) {
        if (upTo("}").contains("tools")) {
          throw new Unreadable("A tool is called inside a text.");
        }
        text.append(Gaps.UNKNOWN);
      } else {
        text.append(c);
      }
    }
    return text.toString();
  }

  /** Drops the {@code String.raw} before a template. */
  private boolean takesRaw() {
    int size = tokens.size();
    boolean raw = size >= 3 && tokens.get(size - 3).is("String") && tokens.getLast().is("raw");
    if (raw) {
      tokens.subList(size - 3, size).clear();
    }
    return raw;
  }

  private String escaped() {
    char c = next();
    return switch (c) {
      case 'n' -> "\n";
      case 't' -> "\t";
      case 'r' -> "\r";
      case '\n' -> "";
      case 'x' -> character(2);
      case 'u' -> character(4);
      default -> Character.isDigit(c) ? Gaps.UNKNOWN : String.valueOf(c);
    };
  }

  private String character(int digits) {
    String hex = script.substring(at, Math.min(script.length(), at + digits));
    if (hex.length() < digits || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      return Gaps.UNKNOWN;
    }
    at += digits;
    return Character.toString(HexFormat.fromHexDigits(hex));
  }

  private String upTo(String end) {
    int found = script.indexOf(end, at);
    if (found < 0) {
      throw new Unreadable("It ends too early.");
    }
    String passed = script.substring(at, found);
    at = found + end.length();
    return passed;
  }

  private char next() {
    if (at >= script.length()) {
      throw new Unreadable("It ends too early.");
    }
    return script.charAt(at++);
  }
}
