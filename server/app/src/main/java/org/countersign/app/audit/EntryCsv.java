package org.countersign.app.audit;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.browse.EntryView;

/** Writes entries as rows, with a column for each member of their data. */
final class EntryCsv {
  private static final Pattern AMOUNT = Pattern.compile("-?(0|[1-9][0-9]{0,14})(\\.[0-9]+)?");

  private final Spreadsheet sheet;
  private final List<String> members;

  EntryCsv(OutputStream out, Spreadsheet.Separator separator, List<String> members)
      throws IOException {
    this.members = members;
    sheet = new Spreadsheet(out, separator);
    sheet.row(
        Stream.concat(
            Stream.of("index", "time_utc", "kind", "actor", "actor_id", "chain", "problem"),
            members.stream().map(member -> "data." + member)));
  }

  void add(EntryView entry) throws IOException {
    Map<String, Object> values =
        entry.data().stream().collect(Collectors.toMap(EntryView.Member::name, EntryCsv::cell));
    sheet.row(
        Stream.concat(
            Stream.of(
                entry.index(),
                entry.time() == null ? "" : entry.time(),
                entry.kind(),
                entry.actorName(),
                entry.actor(),
                entry.chain(),
                Objects.requireNonNullElse(entry.problem(), "")),
            members.stream().map(member -> values.getOrDefault(member, ""))));
  }

  void flush() throws IOException {
    sheet.flush();
  }

  /** Entries hold amounts as strings. What somebody wrote, such as the reason 1.10, is none. */
  private static Object cell(EntryView.Member member) {
    return !member.text() && AMOUNT.matcher(member.value()).matches()
        ? new BigDecimal(member.value())
        : member.value();
  }
}
