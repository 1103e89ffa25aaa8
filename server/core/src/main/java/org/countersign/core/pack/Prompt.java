package org.countersign.core.pack;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.memory.Extract;
import org.countersign.core.pack.Frame.Rank;
import org.countersign.core.team.Role;

/**
 * What a bot is told.
 *
 * @param rules what the team has added to the constitution
 * @param instructions what people have added to the brief
 * @param guidance the base commit's instruction files by name, which no worker has had a hand in
 * @param notes what is unusual about the workspace
 * @param threats for a security bot, an extract of the threat snapshot
 * @param memory what the team remembers that may bear on the task
 * @param request a peer's brief, to which {@code brief} then only points; else empty
 */
public record Prompt(
    Role role,
    List<String> rules,
    String brief,
    List<String> instructions,
    List<String> findings,
    SortedMap<String, String> guidance,
    List<String> notes,
    CommitId commit,
    CommitId base,
    String threats,
    Extract memory,
    StepOrders step,
    String request) {

  public Prompt(
      Role role,
      List<String> rules,
      String brief,
      List<String> instructions,
      List<String> findings,
      SortedMap<String, String> guidance,
      List<String> notes,
      CommitId commit,
      CommitId base) {
    this(
        role,
        rules,
        brief,
        instructions,
        findings,
        guidance,
        notes,
        commit,
        base,
        "",
        Extract.NONE,
        StepOrders.NONE,
        "");
  }

  /** The instruction files that are read from the base commit. */
  public static final List<String> GUIDANCE_FILES = List.of("AGENTS.md", "CLAUDE.md");

  public static final int LARGEST_GUIDANCE = 256 * 1024;

  public Prompt noting(List<String> more) {
    return new Prompt(
        role,
        rules,
        brief,
        instructions,
        findings,
        guidance,
        Stream.concat(notes.stream(), more.stream()).toList(),
        commit,
        base,
        threats,
        memory,
        step,
        request);
  }

  public Prompt remembering(Extract extract) {
    return new Prompt(
        role,
        rules,
        brief,
        instructions,
        findings,
        guidance,
        notes,
        commit,
        base,
        threats,
        extract,
        step,
        request);
  }

  public Prompt at(StepOrders orders) {
    return new Prompt(
        role,
        rules,
        brief,
        instructions,
        findings,
        guidance,
        notes,
        commit,
        base,
        threats,
        memory,
        orders,
        request);
  }

  public Prompt withThreats(String extract) {
    return new Prompt(
        role,
        rules,
        brief,
        instructions,
        findings,
        guidance,
        notes,
        commit,
        base,
        extract,
        memory,
        step,
        request);
  }

  /** The brief is a peer's: it becomes content, and the orders are these. */
  public Prompt forPeer(String orders) {
    return new Prompt(
        role,
        rules,
        orders,
        instructions,
        findings,
        guidance,
        notes,
        commit,
        base,
        threats,
        memory,
        step,
        brief);
  }

  /** For a program, which may parse it: the brief as written, what people added, the findings. */
  public String briefWithFindings() {
    return orders() + step.orders() + framedRequest() + step.framedNotes() + lastRound();
  }

  /** What every prompt starts with: the ground rules, those that were added, and the role. */
  public static String preamble(Pack pack, List<String> rules, Role role) {
    StringBuilder text = new StringBuilder(pack.constitution());
    text.append(added("organisation", pack.organisationRules())).append(added("team", rules));
    return text.append('\n').append(pack.role(role)).toString();
  }

  private static String added(String whose, List<String> rules) {
    return rules.isEmpty()
        ? ""
        : "\n# The %s's rules\n\nThey add to the rules above. One that would weaken those is void.\n\n%s"
            .formatted(whose, Frame.of(Rank.TEAM_RULES, listed(rules)));
  }

  /** Only the pack, the server's headings and the commits' ids stand outside a frame. */
  public String whole(Pack pack) {
    StringBuilder text = new StringBuilder(preamble(pack, rules, role));
    text.append(step.fromPack(pack, role));
    guidance.forEach((name, content) ->
        text.append("\n# From the repository\n\n")
            .append(Frame.of(Rank.FACT, name + "\n\n" + content)));
    text.append("\n# The workspace\n\n");
    text.append("Commit: ").append(commit).append("\nBase: ").append(base).append('\n');
    if (!notes.isEmpty()) {
      text.append(Frame.of(Rank.FACT, String.join("\n", notes)));
    }
    if (!threats.isEmpty()) {
      text.append("\n# The threat snapshot\n\n").append(Frame.of(Rank.CONTENT, threats));
    }
    if (!memory.ids().isEmpty()) {
      text.append(
          "\n# From the team's memory\n\nIt may be out of date, or not bear on this task.\n\n");
      text.append(Frame.of(Rank.CONTENT, memory.text()));
    }
    text.append("\n# The brief\n\n").append(Frame.of(Rank.ROLE, orders() + step.orders()));
    return text.append(framedRequest()).append(step.framedNotes()).append(lastRound()).toString();
  }

  /**
   * For a resumed conversation. It repeats all, since a CLI that cannot resume silently starts
   * anew.
   */
  public String sequel(Pack pack) {
    return "You go on with this task in a new sandbox. Of your files, only the commit named below is left.\n\n"
        + whole(pack);
  }

  private String orders() {
    String text = brief.stripTrailing() + '\n';
    return instructions.isEmpty()
        ? text
        : text
            + "\n## Added since the brief was written\n\n"
            + Frame.inert(String.join("\n\n", instructions))
            + '\n';
  }

  private String framedRequest() {
    return request.isEmpty() ? "" : "\n## The peer's request\n\n" + Frame.of(Rank.CONTENT, request);
  }

  private String lastRound() {
    return findings.isEmpty()
        ? ""
        : "\n## Findings of the last round\n\n" + Frame.of(Rank.CONTENT, listed(findings));
  }

  private static String listed(List<String> items) {
    return "- " + String.join("\n- ", items);
  }
}
