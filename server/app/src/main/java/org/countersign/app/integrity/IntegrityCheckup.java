package org.countersign.app.integrity;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.doctor.Checkup;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.integrity.IntegrityReport;

/** The check of the manifest, as the doctor shows it. */
@Service
final class IntegrityCheckup implements Checkup {

  private final IntegrityChecks checks;

  @Inject
  IntegrityCheckup(IntegrityChecks checks) {
    this.checks = checks;
  }

  @Override
  public String subject() {
    return "integrity";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    IntegrityReport report = checks.check(operator);
    Check parts =
        report.findings().isEmpty()
            ? Check.pass(
                subject(), "All %d parts are as the manifest pins them.".formatted(report.parts()))
            : Check.fail(
                subject(),
                "Parts that differ from the manifest: %d.".formatted(report.findings().size()),
                "Read the difference under Integrity. After an upgrade, record a new manifest; otherwise halt all work and install the release again.");
    if (report.tagged().isEmpty()) {
      return List.of(parts);
    }
    return List.of(
        parts,
        Check.warn(
            "image digests",
            "A tag can be moved to other content: %s."
                .formatted(String.join(", ", report.tagged())),
            "Name each image by its digest."));
  }
}
