package org.countersign.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.core.doctor.Check.Outcome.FAIL;
import static org.countersign.core.doctor.Check.Outcome.PASS;
import static org.countersign.core.doctor.Check.Outcome.WARN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.countersign.core.Home;
import org.countersign.core.doctor.Check;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunnerDoctorTest {
  private static final String COMPLAINT = "bwrap: setting up uid map: Permission denied";

  @TempDir Path top;

  private void program(String name, String script) throws IOException {
    Path file = Files.writeString(top.resolve(name), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private List<Check> checksWithOwnPrograms() {
    return RunnerDoctor.checks(
        new Home(top.resolve("home")), new Host(List.of(top), false, "6.1", Cgroups.NONE));
  }

  @Test
  void triesARealSandboxAndMakesNoHome() {
    LocalRunnerTest.needsASandbox();

    assertThat(RunnerDoctor.checks(new Home(top.resolve("a/home"))))
        .extracting(Check::name, Check::outcome)
        .contains(tuple("user namespaces", PASS), tuple("sandbox", PASS));
    assertThat(top).isEmptyDirectory();
  }

  @Test
  void namesTheCommandThatInstallsWhatIsMissing() throws IOException {
    program("dnf", "");

    List<Check> checks = checksWithOwnPrograms();

    assertThat(checks)
        .extracting(Check::name, Check::outcome)
        .containsExactly(
            tuple("bubblewrap", FAIL), tuple("socat", FAIL), tuple("memory limit", WARN));
    assertThat(checks.getFirst().detail()).endsWith("Run: sudo dnf install bubblewrap");
  }

  @Test
  void anOldBubblewrapFails() throws IOException {
    program("bwrap", "echo bubblewrap 0.4.1");

    assertThat(checksWithOwnPrograms().getFirst().detail()).contains("0.4.1", "0.6 or newer");
  }

  @Test
  void aBubblewrapThatGetsNoNamespacesFailsThatCheck() throws IOException {
    program("bwrap", "[ $1 = --version ] && exec echo 0.9.0; echo " + COMPLAINT + " >&2; exit 1");
    program("socat", "");
    program("prlimit", "");

    assertThat(checksWithOwnPrograms())
        .filteredOn(check -> check.outcome() == FAIL)
        .singleElement()
        .satisfies(check -> assertThat(check.name()).isEqualTo("user namespaces"))
        .satisfies(check -> assertThat(check.detail()).contains(COMPLAINT));
  }

  @ParameterizedTest
  @CsvSource({
    "proc/sys/kernel/apparmor_restrict_unprivileged_userns, 1, apparmor_parser",
    "proc/sys/kernel/apparmor_restrict_unprivileged_userns, 0, RestrictNamespaces",
    "proc/sys/kernel/unprivileged_userns_clone, 0, kernel.unprivileged_userns_clone=1",
    "proc/sys/user/max_user_namespaces, 0, user.max_user_namespaces=15000",
    ".dockerenv, '', start the container",
  })
  void namesTheRemedyForEachRestriction(String file, String value, String remedy)
      throws IOException {
    Files.createDirectories(top.resolve(file).getParent());
    Files.writeString(top.resolve(file), value + "\n");

    assertThat(UserNamespaces.explain(COMPLAINT, top).orElseThrow().remedy()).contains(remedy);
    assertThat(UserNamespaces.explain("bwrap: Can't mkdir /x", top)).isEmpty();
  }
}
