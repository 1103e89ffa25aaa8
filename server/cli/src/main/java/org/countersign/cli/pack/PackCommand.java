package org.countersign.cli.pack;

import java.io.IOException;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.render.Plan;
import org.countersign.core.render.Planner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pack}. */
@Command(
    name = "pack",
    description =
        "Extend the pack, see its versions, and write it into a repository for your own agent CLIs.",
    subcommands = {
      RenderCommand.class,
      PackCommand.Remove.class,
      BackupCommand.class,
      OfVersions.History.class,
      OfVersions.Diff.class,
      OrganisationCommand.class
    })
public final class PackCommand {
  @Command(
      name = "remove",
      description = "Take out all that was rendered, and nothing else. Needs no server.")
  static final class Remove extends OfTree {
    @Option(
        names = "--check",
        description = "Only report. Exits 1 if there is something to take out.")
    private boolean check;

    Remove(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      Plan plan = Planner.remove(tree());
      print(Outcome.of(plan, check ? null : carryOut(plan, "remove")));
      return check && !plan.changes().isEmpty() ? 1 : 0;
    }
  }
}
