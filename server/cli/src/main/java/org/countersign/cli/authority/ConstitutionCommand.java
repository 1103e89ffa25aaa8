package org.countersign.cli.authority;

import org.countersign.cli.invocation.Invocation;
import org.countersign.core.pack.Constitution;
import picocli.CommandLine.Command;

/** {@code constitution}. */
@Command(name = "constitution", description = "Print the rules that every bot of a team is told.")
public final class ConstitutionCommand extends OfTeam {
  ConstitutionCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    Constitution constitution = api.get(path("/constitution"), Constitution.class);
    output.result(
        constitution,
        () -> {
          constitution.text().lines().forEach(output::line);
          output.section("The team's rules", constitution.rules());
        });
    return 0;
  }
}
