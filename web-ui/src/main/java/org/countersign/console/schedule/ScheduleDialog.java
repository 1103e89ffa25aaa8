package org.countersign.console.schedule;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.data.value.ValueChangeMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.time.format.TextStyle;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.schedule.Schedules;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Words;
import org.countersign.core.Refusal;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.NextTimes;
import org.countersign.core.schedule.ScheduleView;

/** Asks for a schedule, and shows its next times while it is typed. */
final class ScheduleDialog {
  private static final int TIMES_SHOWN = 3;
  private static final List<Preset> PRESETS =
      List.of(
          new Preset("Every working day", "0 9 * * mon-fri"),
          new Preset("Every Monday", "0 9 * * mon"),
          new Preset("Every month", "0 9 1 * *"));

  private record Preset(String label, String cron) {}

  private final Schedules schedules;
  private final boolean isBrief;
  private final TextField when =
      Fields.line(
          "When",
          PRESETS.getFirst().cron(),
          "Minute, hour, day, month and weekday, as in cron. Or one date and time, such as 2027-03-15 09:00.");
  private final TextField zone =
      Fields.line(
          "Time zone",
          Times.zone().equals(ZoneOffset.UTC) ? "UTC" : Times.zone().getId(),
          "Such as Europe/Zurich. At first it is that of your browser.");
  private final Div preview = Boxes.div("stack tight");

  ScheduleDialog(Schedules schedules, ScheduleView.Kind kind) {
    this.schedules = schedules;
    this.isBrief = kind == ScheduleView.Kind.BRIEF;
  }

  void open(Caller caller, String team, Runnable added) {
    TextArea text = isBrief ? Fields.code("Brief", "") : Fields.prose("Reminder", "");
    text.setValue(isBrief ? "Paths: \nObjective: " : "");
    text.setAutofocus(true);
    zone.setValueChangeMode(ValueChangeMode.LAZY);
    zone.addValueChangeListener(_ -> showTimes());
    when.addClassName("mono");
    when.setValueChangeMode(ValueChangeMode.LAZY);
    when.addValueChangeListener(_ -> showTimes());
    Div presets = Boxes.row();
    for (Preset preset : PRESETS) {
      Button choose = new Button(told(preset.label()), _ -> when.setValue(preset.cron()));
      choose.addThemeVariants(ButtonVariant.LUMO_SMALL);
      presets.add(choose);
    }
    preview.getElement().setAttribute("aria-live", "polite");
    showTimes();
    Confirmation.ofText(
            isBrief ? "Add a recurring brief" : "Add a reminder",
            "Add",
            falseAlarm -> {
              schedules.add(
                  caller,
                  team,
                  new NewSchedule(
                      when.getValue(),
                      zone.getValue(),
                      isBrief ? null : text.getValue(),
                      isBrief ? text.getValue() : null,
                      falseAlarm));
              added.run();
            },
            text,
            when,
            presets,
            zone,
            preview)
        .open();
  }

  private void showTimes() {
    preview.removeAll();
    try {
      NextTimes next = schedules.times(when.getValue(), zone.getValue(), TIMES_SHOWN);
      preview.add(
          next.times().isEmpty()
              ? Texts.hint("This time has passed.")
              : new Members().with(t("Next times"), times(next.times(), next.zone())));
    } catch (Refusal wrong) {
      preview.add(Texts.hint(wrong.getMessage()));
    }
  }

  /** In the schedule's zone, and in the reader's where that differs. */
  static Div times(List<Instant> times, String zone) {
    Div lines = Boxes.div("stack tight");
    for (Instant time : times) {
      ZonedDateTime there = time.atZone(ZoneId.of(zone));
      ZonedDateTime here = time.atZone(Times.zone());
      Span line = new Span(Texts.name(written(there)));
      if (!here.getOffset().equals(there.getOffset())) {
        line.add(new Text(" "), Texts.span("hint", t("(%s where you are)", written(here))));
      }
      lines.add(line);
    }
    return lines;
  }

  private static String written(ZonedDateTime time) {
    return time.getDayOfWeek().getDisplayName(TextStyle.SHORT, Words.locale())
        + " "
        + DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM, FormatStyle.SHORT)
            .withLocale(Words.locale())
            .format(time);
  }
}
