package org.countersign.app.lead;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repertoires;
import org.countersign.core.pack.RepertoireView;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.task.FlowView;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.TeamSpec;

/** The lead's tool for what a brief can name. */
@Service
final class ClassTools {
  private final Database database;
  private final Decisions decisions;

  @Inject
  ClassTools(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  private record Line(
      String name, String description, boolean writes, List<String> optionalSteps) {}

  private record Listing(List<Line> classes, Map<String, List<String>> sensitivePaths) {}

  List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "read_classes",
            "The classes that the team's briefs can name, and each repository's sensitive paths.",
            LeadTool.Effect.READS,
            List.of(),
            (asker, _) -> read(asker)));
  }

  private Listing read(Asker asker) {
    TeamSpec policy =
        database.call(
            asker.caller().organisation(),
            tx -> decisions.policy(tx, Access.team(tx, asker.caller(), asker.team())));
    RepertoireView all = Repertoires.under(policy).view();
    Map<String, List<String>> sensitive = new TreeMap<>();
    policy.repositories().stream()
        .filter(each -> asker.maySee(DataClass.orDefault(each.dataClass())))
        .forEach(each -> sensitive.put(each.name(), each.sensitivePaths()));
    return new Listing(all.classes().stream().map(each -> line(each, all)).toList(), sensitive);
  }

  private static Line line(ClassEntry each, RepertoireView all) {
    return new Line(
        each.name(),
        each.description(),
        each.writes(),
        all.flow(each.flow()).optionalSteps().stream().map(FlowView.Node::id).toList());
  }
}
