package org.countersign.core.brief;

import java.util.List;
import org.countersign.core.sandbox.Ceiling;
import org.jspecify.annotations.Nullable;

/**
 * The written order for a task.
 *
 * @param text the whole brief, normalised, which is what bots read
 * @param notes sentences for the author on what was accepted but may not do what they expect
 */
public record Brief(
    String text,
    BriefClass briefClass,
    PathRules paths,
    @Nullable String repository,
    String objective,
    List<String> acceptanceCriteria,
    List<String> egress,
    @Nullable String title,
    @Nullable String scope,
    @Nullable String outOfScope,
    @Nullable String inputs,
    @Nullable String constraints,
    @Nullable String expectedOutput,
    @Nullable String threatModel,
    List<String> notes,
    @Nullable Ceiling ceiling,
    Choices choices) {
  public Brief {
    acceptanceCriteria = List.copyOf(acceptanceCriteria);
    egress = List.copyOf(egress);
    notes = List.copyOf(notes);
  }

  public Brief(
      String text,
      BriefClass briefClass,
      PathRules paths,
      @Nullable String repository,
      String objective,
      List<String> acceptanceCriteria,
      List<String> egress,
      @Nullable String title,
      @Nullable String scope,
      @Nullable String outOfScope,
      @Nullable String inputs,
      @Nullable String constraints,
      @Nullable String expectedOutput,
      @Nullable String threatModel,
      List<String> notes) {
    this(
        text,
        briefClass,
        paths,
        repository,
        objective,
        acceptanceCriteria,
        egress,
        title,
        scope,
        outOfScope,
        inputs,
        constraints,
        expectedOutput,
        threatModel,
        notes,
        null,
        Choices.NONE);
  }

  /** The entries of Egress that name hosts. */
  public List<String> hosts() {
    return egress.stream().filter(BriefReader::isHost).distinct().toList();
  }
}
