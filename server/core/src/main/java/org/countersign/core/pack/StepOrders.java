package org.countersign.core.pack;

import java.util.List;
import org.countersign.core.pack.Frame.Rank;
import org.countersign.core.task.FlowView.Note;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/**
 * What the flow adds to a bot's prompt.
 *
 * @param aside whether the step only leaves a note
 * @param advisesAs the role of a specialist that evaluates, whose text follows the reviewer's
 * @param skills of the pack, by name
 * @param notes what other steps have left; bots wrote them
 */
public record StepOrders(
    @Nullable String id,
    boolean aside,
    @Nullable Role advisesAs,
    List<String> skills,
    @Nullable String focus,
    List<Note> notes) {
  public static final StepOrders NONE =
      new StepOrders(null, false, null, List.of(), null, List.of());

  /** The pack's own words, beyond those that the role has anyway. */
  String fromPack(Pack pack, Role role) {
    StringBuilder text = new StringBuilder();
    if (advisesAs != null) {
      text.append(
          "\n# Your field\n\nJudge with the eyes of the role below. Do none of its work, and end with a verdict.\n\n");
      text.append(pack.role(advisesAs));
    }
    pack.skills().stream()
        .filter(skill -> skills.contains(skill.name()) && !skill.roles().contains(role))
        .forEach(skill -> text.append('\n').append(skill.text()));
    return text.toString();
  }

  /** It ranks with the brief. */
  String orders() {
    if (focus == null && !aside) {
      return "";
    }
    return "\n## Your step: %s\n\n".formatted(id)
        + (aside
            ? "Change no file. What you report is kept as a note for the steps after this one.\n"
            : "")
        + (focus == null ? "" : Frame.inert(focus) + '\n');
  }

  String framedNotes() {
    StringBuilder text = new StringBuilder();
    for (Note note : notes) {
      text.append(
              "\n## Note of the step %s, on %s\n\n".formatted(note.step(), note.commit().shortId()))
          .append(Frame.of(Rank.CONTENT, note.text()));
    }
    return text.toString();
  }
}
