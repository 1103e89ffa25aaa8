package org.countersign.core.pack;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Sha256;
import org.countersign.core.team.Role;

/**
 * What a bot is told.
 *
 * @param instructions what people have added to the brief
 * @param guidance the base commit's instruction files by name, which no worker has had a hand in
 * @param notes what is unusual about the workspace
 */
public record Prompt(
    Role role,
    String brief,
    List<String> instructions,
    List<String> findings,
    SortedMap<String, String> guidance,
    List<String> notes,
    CommitId commit,
    CommitId base) {

  /** The instruction files that are read from the base commit. */
  public static final List<String> GUIDANCE_FILES = List.of("AGENTS.md", "CLAUDE.md");

  public static final int LARGEST_GUIDANCE = 256 * 1024;

  public Prompt noting(List<String> more) {
    return new Prompt(
        role,
        brief,
        instructions,
        findings,
        guidance,
        Stream.concat(notes.stream(), more.stream()).toList(),
        commit,
        base);
  }

  /** The brief, with what people added and the findings of the last round. */
  public String briefWithFindings() {
    StringBuilder text = new StringBuilder(brief.stripTrailing()).append('\n');
    if (!instructions.isEmpty()) {
      text.append("\n## Added since the brief was written\n\n");
      text.append(String.join("\n\n", instructions)).append('\n');
    }
    if (!findings.isEmpty()) {
      text.append("\n## Findings of the last round\n\n");
      text.append(framed("- " + String.join("\n- ", findings)));
    }
    return text.toString();
  }

  public String whole(Pack pack) {
    StringBuilder text =
        new StringBuilder(pack.constitution()).append('\n').append(pack.role(role));
    guidance.forEach((name, content) ->
        text.append("\n# The repository's ").append(name).append("\n\n").append(framed(content)));
    text.append("\n# The workspace\n\n");
    text.append("Commit: ").append(commit).append("\nBase: ").append(base).append('\n');
    notes.forEach(note -> text.append(note).append('\n'));
    return text.append("\n# The brief\n\n").append(briefWithFindings()).toString();
  }

  /**
   * For a resumed conversation. It repeats all, since a CLI that cannot resume silently starts
   * anew.
   */
  public String sequel(Pack pack) {
    return "You go on with this task in a new sandbox. Of your files, only the commit named below is left.\n\n"
        + whole(pack);
  }

  /** The frame's mark comes from the hash of the text, so the text cannot close its own frame. */
  private static String framed(String text) {
    String mark = Sha256.hex(text).substring(0, 24);
    return "<quoted-%s>\n%s\n</quoted-%s>\n".formatted(mark, text.stripTrailing(), mark);
  }
}
