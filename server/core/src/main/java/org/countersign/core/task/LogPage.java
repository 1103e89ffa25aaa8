package org.countersign.core.task;

import java.util.List;
import java.util.UUID;

/** Output of runs, in order. Ask again with {@code after} set to {@code next} for what follows. */
public record LogPage(List<Chunk> chunks, long next) {
  /** Text as a run wrote it, which need not be whole lines. */
  public record Chunk(UUID run, String text) {}
}
