package org.countersign.core.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.countersign.core.shell.Syntax.Computed;
import org.countersign.core.shell.Syntax.Output;
import org.countersign.core.shell.Syntax.Part;
import org.countersign.core.shell.Syntax.Pipe;
import org.countersign.core.shell.Syntax.Text;
import org.countersign.core.shell.Syntax.Variable;
import org.countersign.core.shell.Syntax.Word;

/** Reads one word, with its quotes and expansions. */
final class WordReader {
  private final Cursor in;
  private final Supplier<Syntax> upToBracket;
  private final List<Part> parts = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private boolean textQuoted;

  /** {@code upToBracket} reads a script and the round bracket that closes it. */
  WordReader(Cursor in, Supplier<Syntax> upToBracket) {
    this.in = in;
    this.upToBracket = upToBracket;
  }

  static boolean startsAt(Cursor in) {
    return !Cursor.endsWord(in.peek()) || in.sees("<(") || in.sees(">(");
  }

  Word word() {
    while (startsAt(in)) {
      if (in.peek() == '<' || in.peek() == '>') {
        boolean reads = in.next() == '<';
        in.next();
        add(new Pipe(upToBracket.get(), reads));
      } else {
        unquoted();
      }
    }
    return finish();
  }

  /** All that is left, as the body of a here-document. */
  Word document() {
    while (in.peek() != Cursor.END) {
      quoted();
    }
    return finish();
  }

  /** From after two opening brackets to after the two that close them. */
  Word arithmetic() {
    in.descend();
    for (int open = 2; open > 0; ) {
      open += in.peek() == '(' ? 1 : in.peek() == ')' ? -1 : 0;
      quoted();
    }
    in.ascend();
    return finish();
  }

  private void unquoted() {
    char c = in.next();
    switch (c) {
      case '\\' -> {
        if (!in.take("\n") && in.peek() != Cursor.END) {
          append(in.next(), true);
        }
      }
      case '\'' -> {
        add(new Text("", true));
        while (!in.take("'")) {
          append(in.next(), true);
        }
      }
      case '"' -> {
        add(new Text("", true));
        while (!in.take("\"")) {
          quoted();
        }
      }
      case '`' -> backticks(false);
      case '$' -> {
        if (in.take("'")) {
          escapes();
        } else if (in.peek() != '"') {
          dollar(false);
        }
      }
      default -> append(c, false);
    }
  }

  private void quoted() {
    char c = in.next();
    if (c == '$') {
      dollar(true);
    } else if (c == '`') {
      backticks(true);
    } else if (c == '\\' && "$`\"\\".indexOf(in.peek()) >= 0) {
      append(in.next(), true);
    } else if (c != '\\' || !in.take("\n")) {
      append(c, true);
    }
  }

  private void dollar(boolean quoted) {
    if (in.take("((")) {
      add(new Computed(new WordReader(in, upToBracket).arithmetic()));
    } else if (in.take("(")) {
      add(new Output(upToBracket.get(), quoted));
    } else if (in.take("{")) {
      add(braces(quoted));
    } else if (Character.isDigit(in.peek()) || "@*#?$!-".indexOf(in.peek()) >= 0) {
      add(new Variable(String.valueOf(in.next()), Word.EMPTY, quoted));
    } else if (isInName(in.peek())) {
      add(new Variable(name(), Word.EMPTY, quoted));
    } else {
      append('$', quoted);
    }
  }

  private Part braces(boolean quoted) {
    in.descend();
    String name = name();
    boolean fallsBack = in.take(":-") || in.take("-") || in.take(":=") || in.take("=");
    boolean whole =
        fallsBack || in.peek() == '}' || in.sees(":?") || in.take("[@]") || in.take("[*]");
    WordReader rest = new WordReader(in, upToBracket);
    while (!in.take("}")) {
      if (quoted && in.peek() == '\'') {
        rest.quoted();
      } else {
        rest.unquoted();
      }
    }
    in.ascend();
    Word word = rest.finish();
    return whole && (fallsBack || word.parts().stream().allMatch(Text.class::isInstance))
        ? new Variable(name, fallsBack ? word : Word.EMPTY, quoted)
        : new Computed(word);
  }

  private String name() {
    StringBuilder name = new StringBuilder();
    while (isInName(in.peek())) {
      name.append(in.next());
    }
    return name.toString();
  }

  private static boolean isInName(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }

  private void backticks(boolean quoted) {
    StringBuilder script = new StringBuilder();
    while (!in.take("`")) {
      char c = in.next();
      script.append(c == '\\' && "$`\\".indexOf(in.peek()) >= 0 ? in.next() : c);
    }
    add(new Output(ScriptReader.read(in.within(script.toString())), quoted));
  }

  /** The rest of {@code $'…'}. */
  private void escapes() {
    add(new Text("", true));
    while (!in.take("'")) {
      char c = in.next();
      append(c == '\\' ? escaped(in) : c, true);
    }
  }

  /** The character that the text after a backslash stands for. */
  static char escaped(Cursor in) {
    if (in.take("x")) {
      return number(in, 16, 2);
    }
    if (in.take("u") || in.take("U")) {
      return number(in, 16, 4);
    }
    if (Character.digit(in.peek(), 8) >= 0) {
      return number(in, 8, 3);
    }
    char c = in.next();
    return c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
  }

  private static char number(Cursor in, int radix, int digits) {
    int value = 0;
    for (int left = digits; left > 0 && Character.digit(in.peek(), radix) >= 0; left--) {
      value = value * radix + Character.digit(in.next(), radix);
    }
    return value == 0 ? '\n' : (char) value;
  }

  private void append(char c, boolean quoted) {
    if (quoted != textQuoted) {
      flush();
      textQuoted = quoted;
    }
    text.append(c);
  }

  private void add(Part part) {
    flush();
    parts.add(part);
  }

  private void flush() {
    if (!text.isEmpty()) {
      parts.add(new Text(text.toString(), textQuoted));
      text.setLength(0);
    }
  }

  private Word finish() {
    flush();
    return new Word(parts);
  }
}
