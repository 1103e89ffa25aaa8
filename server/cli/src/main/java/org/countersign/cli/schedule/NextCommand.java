package org.countersign.cli.schedule;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.schedule.NextTimes;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "next", description = "Print the next times of a cron expression, with no server.")
final class NextCommand implements Callable<Integer> {
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm", Locale.ENGLISH);

  private final Invocation invocation;

  @Parameters(paramLabel = "CRON", description = "In quotes: minute, hour, day, month, weekday.")
  private String when = "";

  @Option(names = "--zone", paramLabel = "ZONE", description = "Required. Such as Europe/Zurich.")
  private String zone = "";

  @Option(
      names = "--after",
      paramLabel = "INSTANT",
      description = "Such as 2027-03-15T09:00:00Z. Default: now.")
  private @Nullable String after;

  @Option(names = "--count", paramLabel = "N", description = "How many, up to 1000. Default: 5.")
  private int count = 5;

  NextCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    NextTimes next =
        NextTimes.of(when, zone, after == null ? Instant.now() : instant(after), count);
    Output output = invocation.output();
    output.result(
        next,
        () ->
            output.table(
                List.of(next.zone(), "UTC"),
                next.times().stream()
                    .map(time -> List.of(local(time, next.zone()), time.toString()))
                    .toList(),
                "It has no later time."));
    return 0;
  }

  static String local(Instant time, String zone) {
    return LOCAL.format(time.atZone(ZoneId.of(zone)));
  }

  private static Instant instant(String typed) {
    try {
      return OffsetDateTime.parse(typed.strip().replace(' ', 'T')).toInstant();
    } catch (DateTimeException e) {
      throw Refusal.badInput(
          "bad-time",
          "--after needs a time with its offset, and %s is none."
              .formatted(Printable.quoted(typed)),
          "Write it as 2027-03-15T09:00:00Z.");
    }
  }
}
