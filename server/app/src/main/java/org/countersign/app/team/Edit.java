package org.countersign.app.team;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** One thing that a form asks to change. Paths and values are those of a {@link TeamDocument}. */
public sealed interface Edit {
  /** Gives a key a value, or removes it. {@code seen} is what the form was opened with. */
  record Put(List<String> path, JsonNode seen, JsonNode value) implements Edit {}

  /** Adds a repository, a provider or a bot, whose keys follow. */
  record Add(String list, String name) implements Edit {}

  /** Moves an entry to the head of its list. */
  record PutFirst(String list, String name) implements Edit {}
}
