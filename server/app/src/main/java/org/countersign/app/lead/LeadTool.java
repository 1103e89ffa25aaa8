package org.countersign.app.lead;

import java.util.List;
import java.util.function.BiFunction;

/**
 * One of the lead's tools.
 *
 * @param name in snake_case
 * @param call gives a text, or anything that can be written as JSON, or throws a refusal. The
 *     server frames the result as content.
 */
public record LeadTool(
    String name,
    String description,
    Effect effect,
    List<Parameter> parameters,
    BiFunction<Asker, Arguments, Object> call) {

  /** Decides who is offered the tool. */
  public enum Effect {
    /** Everybody. */
    READS,
    /** It stores what counts only once a person confirms it. Needs the scope work. */
    PROPOSES,
    /** It sets work going. Needs the scope work, and the lead bot never has it. */
    ACTS
  }

  /** What an argument holds. */
  public enum Type {
    TEXT,
    NUMBER,
    FLAG,
    TEXTS
  }

  /** One argument. */
  public record Parameter(String name, Type type, boolean required, String description) {
    public static Parameter required(String name, Type type, String description) {
      return new Parameter(name, type, true, description);
    }

    public static Parameter optional(String name, Type type, String description) {
      return new Parameter(name, type, false, description);
    }
  }

  public LeadTool {
    parameters = List.copyOf(parameters);
  }
}
