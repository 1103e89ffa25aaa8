package org.countersign.core.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.shell.Syntax.Block;
import org.countersign.core.shell.Syntax.Expansion;
import org.countersign.core.shell.Syntax.Flow;
import org.countersign.core.shell.Syntax.Loop;
import org.countersign.core.shell.Syntax.Pipeline;
import org.countersign.core.shell.Syntax.Redirect;
import org.countersign.core.shell.Syntax.Sequence;
import org.countersign.core.shell.Syntax.Simple;
import org.countersign.core.shell.Syntax.Text;
import org.countersign.core.shell.Syntax.Word;

/** Reads the grammar of sh and bash in one pass. */
final class ScriptReader {
  private static final List<String> FILLERS = List.of("then", "else", "elif", "do", "!", "coproc");

  private final Cursor in;
  private final List<Document> awaited = new ArrayList<>();

  /** A here-document, whose body comes after the line that announces it. */
  private static final class Document implements Supplier<Word> {
    private final Word mark;
    private final boolean indented;
    private Word body = Word.EMPTY;

    Document(Word mark, boolean indented) {
      this.mark = mark;
      this.indented = indented;
    }

    void read(Cursor in) {
      String end =
          mark.parts().stream()
              .map(part -> {
                if (part instanceof Text text) {
                  return text.text();
                }
                throw new Unreadable("A here-document's end is not plain text.");
              })
              .collect(Collectors.joining());
      StringBuilder text = new StringBuilder();
      while (in.peek() != Cursor.END) {
        String line = in.restOfLine();
        var _ = in.take("\n");
        if ((indented ? line.replaceFirst("^\t+", "") : line).equals(end)) {
          break;
        }
        text.append(line).append('\n');
      }
      body =
          mark.bare().isEmpty()
              ? new Word(List.of(new Text(text.toString(), true)))
              : new ScriptReader(in.within(text.toString())).words().document();
    }

    @Override
    public Word get() {
      return body;
    }
  }

  private ScriptReader(Cursor in) {
    this.in = in;
  }

  static Syntax read(Cursor in) {
    return new ScriptReader(in).sequence(() -> in.peek() == Cursor.END);
  }

  private Syntax sequence(BooleanSupplier ends) {
    in.descend();
    List<Syntax> steps = new ArrayList<>();
    for (skipLines(); !ends.getAsBoolean(); skipLines()) {
      if (!in.take(";") && !in.take("||") && (in.sees("&>") || !in.take("&"))) {
        steps.add(pipeline());
      }
    }
    in.ascend();
    return new Sequence(steps);
  }

  private void skipLines() {
    for (in.skipBlanks(); in.take("\n"); in.skipBlanks()) {
      awaited.forEach(document -> document.read(in));
      awaited.clear();
    }
  }

  private Syntax pipeline() {
    List<Syntax> stages = new ArrayList<>(List.of(command()));
    for (in.skipBlanks(); !in.sees("||") && (in.take("|&") || in.take("|")); in.skipBlanks()) {
      skipLines();
      stages.add(command());
    }
    return stages.size() == 1 ? stages.getFirst() : new Pipeline(stages);
  }

  private Syntax command() {
    if (FILLERS.stream().anyMatch(in::takeKeyword)) {
      return new Sequence(List.of());
    }
    if (in.take("((")) {
      return block(new Expansion(List.of(words().arithmetic())), false);
    }
    if (in.take("(")) {
      return block(upToBracket(), true);
    }
    if (in.takeKeyword("{")) {
      return block(upTo("}"), false);
    }
    if (in.takeKeyword("if")) {
      return block(upTo("fi"), false);
    }
    if (in.takeKeyword("while") || in.takeKeyword("until")) {
      return block(upTo("done"), false);
    }
    if (in.takeKeyword("for") || in.takeKeyword("select")) {
      return block(loop(), false);
    }
    if (in.takeKeyword("case")) {
      return block(cases(), false);
    }
    return in.takeKeyword("[[") ? block(test(), false) : simple();
  }

  private Syntax block(Syntax body, boolean subshell) {
    List<Redirect> redirects = new ArrayList<>();
    do {
      in.skipBlanks();
    } while (redirect(redirects));
    return new Block(body, subshell, redirects);
  }

  private Syntax upTo(String keyword) {
    return sequence(() -> in.takeKeyword(keyword));
  }

  private Syntax upToBracket() {
    return sequence(() -> in.take(")"));
  }

  private Syntax loop() {
    in.skipBlanks();
    if (in.sees("((")) {
      return upTo("done");
    }
    String variable = word().bare();
    skipLines();
    List<Word> items = new ArrayList<>();
    if (in.takeKeyword("in")) {
      for (in.skipBlanks(); WordReader.startsAt(in); in.skipBlanks()) {
        items.add(word());
      }
    }
    return new Loop(variable, items, upTo("done"));
  }

  private Syntax cases() {
    List<Syntax> steps = new ArrayList<>(List.of(new Expansion(List.of(word()))));
    skipLines();
    var _ = in.takeKeyword("in");
    for (skipLines(); !in.takeKeyword("esac"); skipLines()) {
      var _ = in.take("(");
      steps.add(new Expansion(bracketed()));
      steps.add(
          sequence(
              () -> in.take(";;&") || in.take(";;") || in.take(";&") || in.seesKeyword("esac")));
    }
    return new Sequence(steps);
  }

  private Syntax test() {
    List<Word> words = new ArrayList<>();
    for (skipLines(); !in.takeKeyword("]]"); skipLines()) {
      wordOrSign(words);
    }
    return new Expansion(words);
  }

  /** The words up to the closing bracket: an array's items, or patterns. */
  private List<Word> bracketed() {
    List<Word> words = new ArrayList<>();
    for (int open = 1; open > 0; wordOrSign(words)) {
      skipLines();
      open += in.peek() == '(' ? 1 : in.peek() == ')' ? -1 : 0;
    }
    return words;
  }

  private void wordOrSign(List<Word> words) {
    if (WordReader.startsAt(in)) {
      words.add(word());
    } else {
      in.next();
    }
  }

  private Syntax simple() {
    List<Word> words = new ArrayList<>();
    List<Redirect> redirects = new ArrayList<>();
    for (; ; in.skipBlanks()) {
      if (redirect(redirects)) {
        continue;
      }
      if (WordReader.startsAt(in)) {
        words.add(word());
      } else if (!words.isEmpty() && in.take("(")) {
        if (words.size() == 1 && words.getFirst().bare().equals("time")) {
          return block(upToBracket(), true);
        }
        List<Word> inner = bracketed();
        if (words.getLast().bare().endsWith("=")) {
          words.add(array(words.removeLast(), inner));
        } else if (inner.isEmpty()) {
          // A function's body follows, and is read as if it ran here.
          return new Expansion(words);
        } else {
          words.addAll(inner);
        }
      } else if (words.isEmpty() && redirects.isEmpty()) {
        throw new Unreadable("A command is missing.");
      } else {
        return new Simple(words, redirects);
      }
      if (opensBlock(words)) {
        return new Expansion(words);
      }
    }
  }

  private boolean opensBlock(List<Word> words) {
    in.skipBlanks();
    String first = words.getFirst().bare();
    return (first.equals("function") && words.size() == 2 && in.peek() != '(')
        || (first.equals("time")
            && Stream.of("{", "for", "while", "if").anyMatch(in::seesKeyword)
            && words.size() == 1);
  }

  private static Word array(Word name, List<Word> items) {
    List<Syntax.Part> parts = new ArrayList<>(name.parts());
    for (Word item : items) {
      parts.addAll(item.parts());
      parts.add(new Text(" ", true));
    }
    return new Word(parts);
  }

  private boolean redirect(List<Redirect> redirects) {
    int before = Character.isDigit(in.peek()) || in.sees("&>") ? 1 : 0;
    if ((in.peek(before) != '<' && in.peek(before) != '>') || in.peek(before + 1) == '(') {
      return false;
    }
    char channel = before == 0 ? '1' : in.next();
    if (in.take("<<<")) {
      redirects.add(to(Flow.FROM_TEXT, word()));
    } else if (in.take("<<")) {
      boolean indented = in.take("-");
      awaited.add(new Document(word(), indented));
      redirects.add(new Redirect(Flow.FROM_TEXT, awaited.getLast()));
    } else if (!in.sees("<>") && (in.take("<&") || in.take("<"))) {
      redirects.add(to(Flow.FROM_FILE, word()));
    } else {
      boolean joins = in.take(">&");
      var _ = joins || in.take("<>") || in.take(">>") || in.take(">|") || in.take(">");
      Word target = word();
      if (!joins || !target.bare().matches("[0-9]+|-")) {
        redirects.add(to(channel == '2' ? Flow.ERRORS_TO_FILE : Flow.TO_FILE, target));
      }
    }
    return true;
  }

  private static Redirect to(Flow flow, Word target) {
    return new Redirect(flow, () -> target);
  }

  private Word word() {
    in.skipBlanks();
    if (!WordReader.startsAt(in)) {
      throw new Unreadable("A word is missing.");
    }
    return words().word();
  }

  private WordReader words() {
    return new WordReader(in, this::upToBracket);
  }
}
