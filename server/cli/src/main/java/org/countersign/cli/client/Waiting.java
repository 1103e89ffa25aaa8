package org.countersign.cli.client;

import java.util.List;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.request.Changed;

/** Tells what came of asking for a change. */
public final class Waiting {
  private Waiting() {}

  /**
   * Returns the exit status, which is 1 until the change is made, so that a script does not build
   * on it.
   */
  public static int report(Invocation invocation, String team, Changed changed, String done) {
    invocation.output().result(changed, () -> print(invocation, team, changed, done));
    return changed.applied() ? 0 : 1;
  }

  public static void print(Invocation invocation, String team, Changed changed, String done) {
    Output output = invocation.output();
    if (changed.applied()) {
      output.line(done);
      return;
    }
    output.line(
        "Nothing has changed yet: the request %s waits for an approver."
            .formatted(changed.request()));
    output.commands(
        List.of(
            invocation.command(
                "request show %s --team %s".formatted(changed.request(), ShellWord.quote(team)))));
  }
}
