package org.countersign.app.lead;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.memory.MemoryTools;
import org.countersign.app.schedule.ScheduleTools;

/** The one set of tools. None of them approves, waives, allows or administers anything. */
@Service
public final class LeadTools {
  private final List<LeadTool> all = new ArrayList<>();

  @Inject
  LeadTools(
      BoardTools board,
      BriefTools briefs,
      GoalTools goals,
      ClassTools classes,
      ReportTools reports,
      ScheduleTools schedule,
      MemoryTools memory) {
    all.addAll(board.all());
    all.addAll(briefs.all());
    all.addAll(classes.all());
    all.addAll(memory.all());
    all.addAll(goals.all());
    all.addAll(reports.all());
    all.addAll(schedule.all());
  }

  public List<LeadTool> offeredTo(Asker asker) {
    return all.stream().filter(tool -> asker.may(tool.effect())).toList();
  }
}
