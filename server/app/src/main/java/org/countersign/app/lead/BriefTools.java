package org.countersign.app.lead;

import static org.countersign.app.lead.LeadTool.Parameter.optional;
import static org.countersign.app.lead.LeadTool.Parameter.required;
import static org.countersign.app.lead.LeadTool.Type.TEXT;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.lead.LeadTool.Effect;
import org.countersign.app.task.Submissions;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.TaskView;

/** The tools that draft a brief, and that hand work to the bots. */
@Service
final class BriefTools {
  private static final String BRIEF =
      """
      The whole brief, one field a line: `Objective:` (required), `Class:` (standard unless stated), \
      `Paths:` (globs with commas; required for a class that writes), `Repository:` (if the team has \
      several), and `Acceptance criteria:` followed by lines that start with `- `.\
      """;

  private final Drafts drafts;
  private final Submissions submissions;

  @Inject
  BriefTools(Drafts drafts, Submissions submissions) {
    this.drafts = drafts;
    this.submissions = submissions;
  }

  List<LeadTool> all() {
    return List.of(
        new LeadTool(
            "draft_brief",
            "Checks a brief and stores it as a draft. Nothing runs until a person confirms it.",
            Effect.PROPOSES,
            List.of(
                required("brief", TEXT, BRIEF),
                optional("replaces", TEXT, "The id of an open draft to rewrite, such as D-3.")),
            this::draft),
        new LeadTool(
            "dispatch",
            "Submits a brief as a task, in your user's name. Give either brief or draft. Merging it will need a person's approval, which no tool gives.",
            Effect.ACTS,
            List.of(
                optional("brief", TEXT, BRIEF),
                optional("draft", TEXT, "The id of an open draft, such as D-3.")),
            this::dispatch));
  }

  private Object draft(Asker asker, Arguments arguments) {
    String replaces = arguments.text("replaces");
    DraftView draft =
        replaces.isEmpty()
            ? drafts.make(asker, arguments.text("brief"))
            : drafts.rewrite(asker, replaces, arguments.text("brief"));
    return Map.of("draft", draft.id(), "state", "It waits for a person to confirm it.");
  }

  private Object dispatch(Asker asker, Arguments arguments) {
    String brief = arguments.text("brief");
    String draft = arguments.text("draft");
    if (brief.isEmpty() == draft.isEmpty()) {
      throw Arguments.bad("Give either a brief or a draft.");
    }
    if (!draft.isEmpty()) {
      Drafts.requireNoIssue(drafts.get(asker.caller(), asker.team(), draft));
    }
    TaskView task =
        draft.isEmpty()
            ? submissions.submit(asker.caller(), asker.team(), brief, "brief")
            : drafts.confirm(asker.caller(), asker.team(), draft, null);
    return Map.of("task", task.id(), "state", task.state());
  }
}
