package org.countersign.cli.task;

import picocli.CommandLine.Option;

/** {@code --wait}, for the commands that set a task going. */
final class WaitOption {
  @Option(
      names = "--wait",
      description = "Follow the task to an ending. Exit 0 only if it is ready.")
  boolean wanted;
}
