package org.countersign.app.schedule;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.lead.Arguments;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.LeadTool;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The lead's tools for the schedule. */
@Service
public final class ScheduleTools {
  private final Schedules schedules;
  private final Database database;
  private final Decisions decisions;

  @Inject
  ScheduleTools(Schedules schedules, Database database, Decisions decisions) {
    this.schedules = schedules;
    this.database = database;
    this.decisions = decisions;
  }

  private record Line(
      String id,
      ScheduleView.Kind kind,
      ScheduleView.State state,
      String when,
      String zone,
      List<Instant> next,
      @Nullable String title) {
    Line(ScheduleView view, @Nullable String title) {
      this(view.id(), view.kind(), view.state(), view.when(), view.zone(), view.next(), title);
    }
  }

  public List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "read_schedule",
            "The team's reminders and recurring briefs, with their next times.",
            LeadTool.Effect.READS,
            List.of(),
            (asker, _) -> read(asker)),
        new LeadTool(
            "propose_schedule",
            "Proposes a reminder or a recurring brief. It fires only once the person has confirmed it on the page Schedule.",
            LeadTool.Effect.PROPOSES,
            List.of(
                LeadTool.Parameter.required(
                    "when",
                    LeadTool.Type.TEXT,
                    "Five cron fields, or one time such as 2027-03-15 09:00."),
                LeadTool.Parameter.required(
                    "zone", LeadTool.Type.TEXT, "The person's time zone, such as Europe/Zurich."),
                LeadTool.Parameter.optional(
                    "reminder", LeadTool.Type.TEXT, "What the person is to be told."),
                LeadTool.Parameter.optional(
                    "brief", LeadTool.Type.TEXT, "In place of a reminder: a whole brief.")),
            this::propose));
  }

  private List<Line> read(Asker asker) {
    List<RepositorySpec> repositories =
        database.call(
            asker.caller().organisation(),
            tx ->
                decisions.policy(tx, Access.team(tx, asker.caller(), asker.team())).repositories());
    // A reminder has no data class, and may speak of any of the team's work.
    boolean seesAll =
        repositories.stream().allMatch(each -> asker.maySee(DataClass.orDefault(each.dataClass())));
    return schedules.list(asker.caller(), asker.team()).stream()
        .map(each ->
            new Line(
                each,
                seesAll && asker.maySee(statedClass(each))
                    ? Printable.clip(each.title(), 200)
                    : null))
        .toList();
  }

  private static DataClass statedClass(ScheduleView schedule) {
    return DataClass.orDefault(
        schedule.kind() == ScheduleView.Kind.BRIEF && !schedule.text().isEmpty()
            ? Briefs.parse(schedule.text(), "brief", ClassRules.ANY_TEAM).choices().dataClass()
            : null);
  }

  private Line propose(Asker asker, Arguments given) {
    NewSchedule asked =
        new NewSchedule(
            given.text("when"),
            given.text("zone"),
            optional(given, "reminder"),
            optional(given, "brief"),
            null);
    Asker.Bot bot = asker.bot();
    return new Line(
        schedules.propose(
            asker.caller(),
            asker.team(),
            asked,
            bot == null ? asker.caller().actor() : "bot:" + bot.name()),
        null);
  }

  private static @Nullable String optional(Arguments given, String name) {
    return given.text(name).isBlank() ? null : given.text(name);
  }
}
