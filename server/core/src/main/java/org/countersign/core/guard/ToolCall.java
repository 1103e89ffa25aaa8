package org.countersign.core.guard;

/**
 * What a model asks its harness to do.
 *
 * @param name the tool's, as {@code namespace.name} if it has a namespace. A tool that is built
 *     into the API has its type as its name: {@code local_shell}, {@code shell}, {@code
 *     apply_patch}, {@code computer} or {@code tool_search}.
 * @param arguments all of them: one JSON object with no member repeated, or any text for a
 *     free-form tool. For a built-in tool, the call's {@code action} or {@code operation}.
 */
public record ToolCall(String name, String arguments) {
  /** The arguments may hold a secret. */
  @Override
  public String toString() {
    return "ToolCall[%d characters]".formatted(arguments.length());
  }
}
