package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.countersign.core.Named;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/** Writes every CSV, so that a spreadsheet shows each text as text, and each amount as a number. */
public final class Spreadsheet {
  /** Excel expects a semicolon wherever decimals are written with a comma. */
  public enum Separator implements Named {
    COMMA,
    SEMICOLON
  }

  /** Excel's limit, less room for what is added to a cell. */
  private static final int LONGEST_CELL = 32_000;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final String SIGN = "[-+=@\uFF0D\uFF0B\uFF1D\uFF20]";

  /** A formula, or a text that would become a number, a date or a time: 007, 12e3, 3-4, 1/2, 5%. */
  private static final Pattern NOT_AS_WRITTEN =
      Pattern.compile("[\\s\\p{Z}\"]*+" + SIGN + "|(?=\\D*+\\d)[-+\\d\\s.,:/%()\\p{Sc}eE]++\\z");

  /** Where a spreadsheet that expects another separator would start a cell with a formula. */
  private static final Pattern INNER_FORMULA = Pattern.compile("(?<=[,;\t\n])(?=\"*+" + SIGN + ")");

  private final CSVPrinter printer;
  private final Separator separator;

  public Spreadsheet(OutputStream out, Separator separator) throws IOException {
    this.separator = separator;
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    // Without the mark, Excel reads the file in the code page of Windows.
    writer.write('\uFEFF');
    printer =
        new CSVPrinter(
            writer,
            CSVFormat.EXCEL.builder().setDelimiter(separator == Separator.COMMA ? ',' : ';').get());
  }

  /** Numbers and instants are written as such. All else is text, whatever it looks like. */
  public void row(Stream<?> cells) throws IOException {
    printer.printRecord(cells.map(this::cell).toList());
  }

  public void flush() throws IOException {
    printer.flush();
  }

  private String cell(Object value) {
    return switch (value) {
      case Instant time -> TIME.format(time);
      case Number number ->
          new BigDecimal(number.toString())
              .toPlainString()
              .replace('.', separator == Separator.SEMICOLON ? ',' : '.');
      default -> text(value.toString());
    };
  }

  private static String text(String value) {
    String printable = Printable.of(TextFile.normalise(value));
    String text = Printable.clip(INNER_FORMULA.matcher(printable).replaceAll(" "), LONGEST_CELL);
    return NOT_AS_WRITTEN.matcher(text).lookingAt() ? "'" + text : text;
  }
}
