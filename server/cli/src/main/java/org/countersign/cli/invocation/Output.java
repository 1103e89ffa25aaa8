package org.countersign.cli.invocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/**
 * Standard output and standard error, in UTF-8. Text is made printable here, so no command can
 * forget to. With {@code --json}, standard output takes one document, and all text goes to standard
 * error.
 */
public final class Output {
  /** JSON allows these unescaped, but a terminal acts on them. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final PrintStream out;
  private final PrintStream err;
  private final boolean json;
  private boolean documentWritten;

  public Output(OutputStream out, OutputStream err, boolean json) {
    this.out = new PrintStream(out, true, UTF_8);
    this.err = new PrintStream(err, true, UTF_8);
    this.json = json;
  }

  public boolean isJson() {
    return json;
  }

  /** The command's answer: the document with {@code --json}, else whatever the other prints. */
  public void result(Object document, Runnable forPeople) {
    if (json) {
      document(document);
    } else {
      forPeople.run();
    }
  }

  /** One line of the answer. A line break inside it is shown as an escape. */
  public void line(String line) {
    (json ? err : out).print(Printable.line(line) + "\n");
  }

  /** Part of the answer, with its own line breaks. */
  public void text(String text) {
    (json ? err : out).print(Printable.of(text));
  }

  /** A heading over a list, or nothing if the list is empty. An item may have several lines. */
  public void section(String heading, List<String> items) {
    if (!items.isEmpty()) {
      line("");
      line(heading + ":");
      // Further lines are indented, so that a bot's text cannot pass for a heading or an item.
      items.forEach(item -> text("  - " + item.strip().replace("\n", "\n    ") + "\n"));
    }
  }

  /** What the user may type next. */
  public void commands(List<String> commands) {
    line("");
    line("Next:");
    commands.forEach(command -> line("  " + command));
  }

  /** Rows in aligned columns. */
  public void table(List<List<String>> rows) {
    List<List<String>> cells =
        rows.stream().map(row -> row.stream().map(Printable::line).toList()).toList();
    int[] widths = new int[cells.getFirst().size()];
    for (List<String> row : cells) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column)).repeat(' ', widths[column] - row.get(column).length() + 2);
      }
      (json ? err : out).print(line.toString().stripTrailing() + "\n");
    }
  }

  /** Rows under a heading, or the sentence if there are none. */
  public void table(List<String> heading, List<List<String>> rows, String none) {
    if (rows.isEmpty()) {
      line(none);
    } else {
      table(Stream.concat(Stream.of(heading), rows.stream()).toList());
    }
  }

  /** Byte for byte into a file or a program, and printable on a terminal. */
  public void exactUnlessTerminal(String text, Terminals terminals) {
    if (terminals.out()) {
      text(text);
    } else {
      exact(text);
    }
  }

  /** One line on standard error. */
  public void progress(String line) {
    err.print(Printable.line(line) + "\n");
  }

  /** Text on standard error, with its own line breaks. */
  public void progressText(String text) {
    err.print(Printable.of(text));
  }

  /** Standard output untouched, for a file or a program and never for a terminal. */
  public void exact(String text) {
    out.print(text);
  }

  /** Whether standard output has lost its reader, as it does in front of {@code head}. */
  public boolean isClosed() {
    return out.checkError();
  }

  /** Reports the refusal, and returns its exit status. */
  public int fail(Refusal refusal) {
    if (json) {
      document(Map.of("error", new Failure(refusal.code(), refusal.reason(), refusal.remedy())));
    }
    progressText(("countersign: " + refusal.reason() + "\n" + refusal.remedy()).strip() + "\n");
    return refusal.kind().exitStatus();
  }

  /** Prints the document whether or not {@code --json} was given. Only the first one counts. */
  public void document(Object document) {
    if (!documentWritten) {
      out.print(INVISIBLE.matcher(Json.write(document)).replaceAll(m -> escape(m.group())) + "\n");
      documentWritten = true;
    }
  }

  private static String escape(String character) {
    return Matcher.quoteReplacement(
        character.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining()));
  }

  private record Failure(String code, String reason, String remedy) {}
}
