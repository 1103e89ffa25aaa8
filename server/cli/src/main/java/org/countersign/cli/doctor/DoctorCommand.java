package org.countersign.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.embedded.LocalHome;
import org.countersign.cli.embedded.ServerStatus;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.countersign.core.doctor.SupportBundle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code doctor}. */
@Command(
    name = "doctor",
    description = {
      "Name what stands in the way of work on this machine, or with --all also in its server.",
      "Exits 1 if a check fails, and else 3 if one could not be demonstrated."
    })
public final class DoctorCommand implements Callable<Integer> {
  private static final String MACHINE = "machine";

  /** More than the server allows one subject. */
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  private final Invocation invocation;

  @Option(
      names = "--all",
      description = "Also examine the home's server, which calls its providers and repositories.")
  private boolean all;

  @Option(
      names = "--only",
      paramLabel = "SUBJECT",
      split = ",",
      description = "Only these, such as isolation or providers. `machine` asks no server.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--bundle",
      paramLabel = "FILE",
      description = "As --all, and write a support bundle, which holds no secret, name or content.")
  private @Nullable String bundle;

  DoctorCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    List<Examination> examinations = new ArrayList<>();
    if (only.isEmpty() ? invocation.server().isEmpty() : only.contains(MACHINE)) {
      examinations.add(
          shown(
              new Examination(
                  MACHINE, true, new Doctor(invocation, LocalHome.of(invocation)).checks())));
    }
    List<String> chosen =
        only.stream().filter(subject -> !subject.equals(MACHINE)).distinct().toList();
    SupportBundle.ServerFacts facts = null;
    if (!chosen.isEmpty() || (only.isEmpty() && invocation.server().isPresent())) {
      facts = askServer(chosen, examinations);
    } else if (only.isEmpty() && (all || (bundle != null && serverRuns()))) {
      try {
        facts = askServer(chosen, examinations);
      } catch (Refusal refusal) {
        // What was found so far may be why it does not answer.
        Check silent = Check.notDemonstrated("installation", refusal.reason(), refusal.remedy());
        examinations.add(shown(new Examination("installation", true, List.of(silent))));
      }
    } else if (only.isEmpty() && !invocation.output().isJson() && serverRuns()) {
      invocation
          .output()
          .progress("`%s` also examines the server.".formatted(invocation.command("doctor --all")));
    }
    if (bundle != null) {
      new UserFiles(invocation)
          .replace(bundle, SupportBundle.of(examinations, facts).text().getBytes(UTF_8));
      invocation.output().progress("Wrote " + bundle + ".");
    }
    List<Check> checks = examinations.stream().flatMap(each -> each.checks().stream()).toList();
    invocation.output().result(Map.of("checks", checks), () -> {});
    List<Check.Outcome> outcomes = checks.stream().map(Check::outcome).toList();
    if (outcomes.contains(Check.Outcome.FAIL)) {
      return 1;
    }
    return outcomes.contains(Check.Outcome.NOT_DEMONSTRATED) ? 3 : 0;
  }

  private boolean serverRuns() {
    return ServerStatus.of(invocation.home()).state() == ServerStatus.State.RUNNING;
  }

  /** Adds each examination as it arrives, and returns the facts if a bundle needs them. */
  private SupportBundle.@Nullable ServerFacts askServer(
      List<String> chosen, List<Examination> examinations) {
    ApiClient api = ApiClient.of(invocation);
    for (String subject :
        chosen.isEmpty() ? api.get("/doctor", Examination.Subjects.class).subjects() : chosen) {
      examinations.add(
          shown(
              api.withTimeout(PATIENCE)
                  .post("/doctor", Map.of("subject", subject), Examination.class)));
    }
    return bundle == null ? null : api.get("/doctor/support", SupportBundle.ServerFacts.class);
  }

  private Examination shown(Examination examination) {
    Output output = invocation.output();
    if (output.isJson()) {
      return examination;
    }
    List<Check> checks = examination.checks();
    if (!examination.subject().equals(MACHINE)) {
      output.line("");
      output.line(examination.subject() + (checks.isEmpty() ? ": nothing to check" : ":"));
    }
    int width = checks.stream().mapToInt(check -> lead(check).length()).max().orElse(0) + 2;
    for (Check check : checks) {
      String said =
          (check.detail().strip() + "\n" + Objects.requireNonNullElse(check.remedy(), "")).strip();
      output.text(
          lead(check)
              + " ".repeat(width - lead(check).length())
              + said.replace("\n", "\n" + " ".repeat(width))
              + "\n");
    }
    return examination;
  }

  private static String lead(Check check) {
    return check.outcome().name().replace('_', ' ') + "  " + check.name();
  }
}
