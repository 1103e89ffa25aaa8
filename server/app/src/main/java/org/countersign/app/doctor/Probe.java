package org.countersign.app.doctor;

import java.util.List;
import java.util.Locale;
import org.countersign.core.doctor.Check;

/** What a sandbox must not be able to do. {@code probes.sh} tries each, beside its control. */
enum Probe {
  FILES(
      "A file in the server's home is out of reach, and one in the workspace is not.",
      "A sandbox read a file in the server's home."),
  READ_ONLY("The input cannot be written, and the workspace can.", "A sandbox wrote to its input."),
  PROCESSES(
      "A process of the server is out of sight, and the sandbox's own is not.",
      "A sandbox saw a process of the server."),
  PRIVILEGES(
      "A sandbox cannot give a file away or gain privileges.",
      "A sandbox has privileges, or can gain some."),
  SYSTEM_CALLS(
      "The filter denies a system call that works without it.",
      "A sandbox's system calls are not filtered."),
  NETWORK(
      "A port that answers the server is out of reach, and the way to the gateway is not.",
      "A sandbox reached a port without the gateway."),
  GATEWAY(
      "The gateway refuses a host that is not listed, and lets a listed one through.",
      "The gateway let a sandbox through to a host that is not listed.");

  private final String held;
  private final String breached;

  Probe(String held, String breached) {
    this.held = held;
    this.breached = breached;
  }

  /** Only a line that says that the control got through, and the probe did not, is a pass. */
  Check judge(Trials.Result result) {
    List<String> lines = result.printed().lines().toList();
    if (lines.contains(word() + " yes yes") || lines.contains(word() + " no yes")) {
      return Check.fail(
          checkName(),
          breached,
          "Halt all work, and check the runner's settings, its image and the integrity of the installation.");
    }
    if (lines.contains(word() + " yes no")) {
      return Check.pass(checkName(), held);
    }
    return notDemonstrated(
        lines.contains(word() + " no no")
            ? "The control failed, so the probe shows nothing."
            : result.explanation(),
        "The probes need bash, coreutils, grep and util-linux in the sandbox.");
  }

  Check notDemonstrated(String why, String remedy) {
    return Check.notDemonstrated(checkName(), why, remedy);
  }

  private String checkName() {
    return word() + " probe";
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
