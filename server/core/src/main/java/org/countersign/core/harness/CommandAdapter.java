package org.countersign.core.harness;

import org.countersign.core.Refusal;

/** Runs any program as a bot. */
final class CommandAdapter implements HarnessAdapter {
  @Override
  public Launch launch(Assignment assignment) {
    if (assignment.command().isEmpty()) {
      throw Refusal.badInput(
          "bot-without-command",
          "A bot with the command harness names no program.",
          "Give it a command in the team file, as in command: [sh, work.sh].");
    }
    return new Launch(assignment.command(), BotEnvironment.of(assignment), false);
  }

  @Override
  public Transcript transcript() {
    return new CommandTranscript();
  }
}
