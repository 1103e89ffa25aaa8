package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.countersign.core.Named;
import org.countersign.core.browse.EntryView;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/** Writes entries so that a spreadsheet shows each text as text, and each amount as a number. */
public final class EntryCsv {
  /** Excel expects a semicolon wherever decimals are written with a comma. */
  public enum Separator implements Named {
    COMMA,
    SEMICOLON
  }

  /** Excel's limit, less room for what is added to a cell. */
  private static final int LONGEST_CELL = 32_000;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Pattern AMOUNT = Pattern.compile("-?(0|[1-9][0-9]{0,14})(\\.[0-9]+)?");
  private static final String SIGN = "[-+=@\uFF0D\uFF0B\uFF1D\uFF20]";

  /** A formula, or an id that would be read as a number and rounded. */
  private static final Pattern NOT_AS_WRITTEN =
      Pattern.compile("\\s*" + SIGN + "|[0-9]+([eE][0-9]+)?\\z");

  /** Where a spreadsheet that expects another separator would start a cell with a formula. */
  private static final Pattern INNER_FORMULA = Pattern.compile("(?<=[,;\t\n])(?=\"*" + SIGN + ")");

  private final CSVPrinter printer;
  private final Separator separator;
  private final List<String> members;

  EntryCsv(OutputStream out, Separator separator, List<String> members) throws IOException {
    this.separator = separator;
    this.members = members;
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    // Without the mark, Excel reads the file in the code page of Windows.
    writer.write('\uFEFF');
    printer =
        new CSVPrinter(
            writer,
            CSVFormat.EXCEL.builder().setDelimiter(separator == Separator.COMMA ? ',' : ';').get());
    print(
        Stream.of("index", "time_utc", "kind", "actor", "actor_id", "chain", "problem"),
        member -> "data." + member);
  }

  void add(EntryView entry) throws IOException {
    Map<String, String> values =
        entry.data().stream()
            .collect(Collectors.toMap(EntryView.Member::name, EntryView.Member::value));
    print(
        Stream.of(
            Long.toString(entry.index()),
            entry.time() == null ? "" : TIME.format(entry.time()),
            entry.kind(),
            entry.actorName(),
            entry.actor(),
            entry.chain(),
            Objects.requireNonNullElse(entry.problem(), "")),
        member -> values.getOrDefault(member, ""));
  }

  void flush() throws IOException {
    printer.flush();
  }

  private void print(Stream<String> first, UnaryOperator<String> ofMember) throws IOException {
    printer.printRecord(
        Stream.concat(first, members.stream().map(ofMember)).map(this::cell).toList());
  }

  private String cell(String value) {
    if (AMOUNT.matcher(value).matches()) {
      return separator == Separator.SEMICOLON ? value.replace('.', ',') : value;
    }
    String printable = Printable.of(TextFile.normalise(value));
    String text = Printable.clip(INNER_FORMULA.matcher(printable).replaceAll(" "), LONGEST_CELL);
    return NOT_AS_WRITTEN.matcher(text).lookingAt() ? "'" + text : text;
  }
}
