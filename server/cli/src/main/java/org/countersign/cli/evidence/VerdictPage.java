package org.countersign.cli.evidence;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.evidence.Verification;

/** A verdict as one printable page, which loads nothing and runs nothing. */
final class VerdictPage {
  @SuppressWarnings("InlineFormatString") // The page is easier to read in one piece.
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width">
      <title>%1$s</title>
      <style>
      @page { margin: 12mm }
      body { font: 10pt/1.3 system-ui, sans-serif; max-width: 210mm; margin: 2em auto; color: #111 }
      @media print { body { margin: 0; font-size: %5$.1fpt } }
      h1 { font-size: 1.35em; padding: .4em .6em; border-left: 6px solid %2$s; background: #f4f4f4; overflow-wrap: anywhere }
      h2 { font-size: 1.1em; margin: .9em 0 .2em }
      table { border-collapse: collapse; width: 100%% }
      th, td { text-align: left; vertical-align: top; padding: .12em .8em .12em 0; border-top: 1px solid #ddd; overflow-wrap: anywhere }
      th { font-weight: normal; color: #555; width: 13em }
      tr, li { break-inside: avoid }
      ul { margin: 0; padding-left: 1.2em }
      footer { margin-top: 1em; color: #555; overflow-wrap: anywhere }
      </style>
      <h1>%1$s</h1>
      %3$s
      <footer>This page proves nothing by itself. To check it, run <code>countersign verify</code> on the evidence file,
      whose SHA-256 is %4$s.</footer>
      </html>
      """;

  private static final Pattern DATED = Pattern.compile("(\\d{4}-\\S+)T(\\S+)Z  (.*)");

  private VerdictPage() {}

  static String of(Verification verdict, String fileDigest) {
    String title =
        verdict.valid()
            ? "Valid evidence for commit " + verdict.commit()
            : "The evidence is NOT valid";
    String body =
        verdict.valid()
            ? table("What happened", verdict.story().stream().map(VerdictPage::event))
                + table(
                    "On record",
                    verdict.record().stream().map(fact -> row(fact.name(), fact.value())))
                + list("What this does not prove", verdict.doesNotProve())
            : list("Problems", verdict.problems());
    // A longer story is printed smaller, as far as it stays legible.
    double points = Math.clamp(420.0 / (body.lines().count() + 8), 6, 9);
    return String.format(
        Locale.ROOT,
        PAGE,
        title,
        verdict.valid() ? "#1b7a3d" : "#b3261e",
        body,
        fileDigest,
        points);
  }

  private static String event(String line) {
    Matcher dated = DATED.matcher(line);
    return dated.matches()
        ? row(dated.group(1) + " " + dated.group(2) + " UTC", dated.group(3))
        : row("Warning", line);
  }

  private static String table(String heading, Stream<String> rows) {
    return "<h2>%s</h2>\n<table>\n%s</table>\n".formatted(heading, rows.collect(joining()));
  }

  private static String row(String name, String value) {
    return "<tr><th scope=\"row\">%s</th><td>%s</td></tr>\n".formatted(escape(name), escape(value));
  }

  private static String list(String heading, List<String> items) {
    return "<h2>%s</h2>\n<ul>\n%s</ul>\n"
        .formatted(
            heading,
            items.stream().map(item -> "<li>" + escape(item) + "</li>\n").collect(joining()));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
