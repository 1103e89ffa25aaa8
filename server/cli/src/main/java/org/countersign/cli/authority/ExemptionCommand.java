package org.countersign.cli.authority;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.request.ExemptionView;
import org.countersign.core.text.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code exemption}. */
@Command(
    name = "exemption",
    description = "List, add and revoke the scanner's false alarms.",
    subcommands = {
      ExemptionCommand.ListExemptions.class,
      ExemptionCommand.Add.class,
      ExemptionCommand.Revoke.class
    })
public final class ExemptionCommand {
  record ExemptionList(List<ExemptionView> exemptions) {}

  @Command(name = "list", description = "List the exemptions in force.")
  static final class ListExemptions extends OfTeam {
    @Option(names = "--all", description = "The revoked ones too.")
    private boolean all;

    ListExemptions(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ExemptionList list = api.get(path("/exemptions?all=%s", all), ExemptionList.class);
      output.result(
          list,
          () ->
              output.table(
                  List.of("ID", "STATE", "RULES", "FINDINGS", "GRANTED", "REASON"),
                  list.exemptions().stream().map(ExemptionCommand::row).toList(),
                  "No finding is exempt."));
      return 0;
    }
  }

  @Command(
      name = "add",
      description =
          "Exempt findings by their fingerprints. For a halted task, use `task false-alarm`.")
  static final class Add extends OfTeam {
    @Parameters(
        paramLabel = "FINGERPRINT",
        arity = "1..*",
        description = "As the server gave it. Those of `scan` are others.")
    private List<String> fingerprints = new ArrayList<>();

    @Mixin private final ReasonOption reason = new ReasonOption();

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ExemptionView added =
          api.post(
              path("/exemptions"),
              Map.of("fingerprints", fingerprints, "reason", reason.text),
              ExemptionView.class);
      output.result(added, () -> output.line("Added the exemption %s.".formatted(added.id())));
      return 0;
    }
  }

  @Command(name = "revoke", description = "Let an exemption's findings count again.")
  static final class Revoke extends OfTeam {
    @Parameters(paramLabel = "ID", description = "Its whole id, such as E-1a2b3c4d.")
    private String id = "";

    @Mixin private final ReasonOption reason = new ReasonOption();

    Revoke(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ExemptionView revoked =
          api.post(
              path("/exemptions/%s/revoke", id.strip()),
              Map.of("reason", reason.text),
              ExemptionView.class);
      output.result(
          revoked, () -> output.line("Revoked the exemption %s.".formatted(revoked.id())));
      return 0;
    }
  }

  private static List<String> row(ExemptionView exemption) {
    List<String> findings =
        exemption.places().isEmpty() ? exemption.fingerprints() : exemption.places();
    return List.of(
        exemption.id(),
        exemption.inForce() ? "in force" : "revoked",
        String.join(", ", exemption.rules()),
        Printable.clip(String.join(", ", findings), 80),
        RequestReport.who(exemption.granted()),
        Printable.clip(exemption.granted().text(), 80));
  }
}
