package org.countersign.core.flow;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.outage.Outage;
import org.countersign.core.outage.Trouble;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;

/** What an attempt that its provider failed does to a task. */
record Outages(Course course) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  void apply(Draft task, @Nullable Outage sofar, Event.Unserved event) {
    Trouble trouble = event.trouble();
    Outage outage =
        Objects.requireNonNullElse(sofar, Outage.beginning(event.at()))
            .after(trouble, event.routes(), event.at())
            .orElse(null);
    task.flag(event.bot(), event.flags());
    if (outage == null) {
      course.stop(
          task,
          TaskState.BLOCKED,
          "No provider has served the bot %s for %d hours. %s Retry once it is back, or give the bot a `fallback`."
              .formatted(event.bot(), Outage.LONGEST.toHours(), trouble.reason()));
      return;
    }
    String next =
        switch (outage.next()) {
          case RETRY ->
              "Trying again in %d s."
                  .formatted(Duration.between(event.at(), outage.at()).toSeconds());
          case FALLBACK -> "Going on with its fallback.";
          case PARK ->
              "The task is parked, and goes on by itself at %s."
                  .formatted(TIME.format(outage.at()));
        };
    task.outage = outage;
    task.state = TaskState.QUEUED;
    task.reason = "The bot %s got no model. %s %s".formatted(event.bot(), trouble.reason(), next);
    task.append(
        "outage",
        Map.of(
            "bot",
            event.bot(),
            "cause",
            trouble.cause().word(),
            "next",
            outage.next().word(),
            "at",
            outage.at().toString()),
        Map.of("reason", task.reason));
    Activity again =
        course.reads(task)
            ? Activity.READ
            : switch (course.kindOf(task)) {
              case AGENT -> Activity.WORK;
              case EVALUATOR -> Activity.REVIEW;
              default -> Activity.SECURITY;
            };
    task.command(new Command.StartAt(again, outage.at()));
  }
}
