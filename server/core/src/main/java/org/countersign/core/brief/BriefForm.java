package org.countersign.core.brief;

/** The console's form for a new brief, as typed. A box left empty is an empty string. */
public record BriefForm(
    String objective,
    String acceptanceCriteria,
    String paths,
    String briefClass,
    String repository,
    String scope,
    String inputs,
    String expectedOutput,
    String egress,
    String tier,
    String effort,
    String dataClass,
    String threatModel,
    String stepsOn,
    String stepsOff,
    String priority,
    String depends) {
  public BriefForm(
      String objective,
      String acceptanceCriteria,
      String paths,
      String briefClass,
      String repository,
      String scope,
      String inputs,
      String expectedOutput) {
    this(
        objective,
        acceptanceCriteria,
        paths,
        briefClass,
        repository,
        scope,
        inputs,
        expectedOutput,
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "");
  }
}
