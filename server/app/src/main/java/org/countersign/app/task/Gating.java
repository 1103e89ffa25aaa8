package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.gate.Gate;
import org.countersign.app.git.Change;
import org.countersign.app.run.Site;
import org.countersign.app.scan.ChangeScans;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.SensitivePaths;
import org.countersign.core.danger.Touch;
import org.countersign.core.dependency.Manifests;
import org.countersign.core.security.Occasion;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.Unmet;

/** Puts a commit of a task to the gate, with the task's grant and waivers. */
@Service
final class Gating {
  private final Database database;
  private final Gate gate;
  private final Reaches reaches;
  private final Excuses excuses;
  private final ChangeScans scans;

  @Inject
  Gating(Database database, Gate gate, Reaches reaches, Excuses excuses, ChangeScans scans) {
    this.database = database;
    this.gate = gate;
    this.reaches = reaches;
    this.excuses = excuses;
    this.scans = scans;
  }

  /** The site may be at the merge of the head, for which the head's uses of waivers count too. */
  GateResult judge(Task task, Site site, List<String> conflicts) {
    requireGrant(task, site);
    ScanResult scan = scans.of(site);
    return scan.halts()
        ? GateResult.halted(site.commit(), scan)
        : calling(task, site, check(task, site, conflicts).withScan(scan));
  }

  private GateResult check(Task task, Site site, List<String> conflicts) {
    CommitId head = task.row().progress().current();
    return gate.judge(
        site,
        task.row().paths(),
        SensitivePaths.of(
            task.row().briefClass() == BriefClass.SECURITY
                ? List.of()
                : site.repository().sensitivePaths()),
        conflicts,
        (check, paths) -> excuses.excuse(site.lease(), task, new Unmet(check, head, paths)));
  }

  private static GateResult calling(Task task, Site site, GateResult result) {
    return result.calling(occasions(task, site, result));
  }

  /** Why the site's commit, with this result, needs a security verdict. */
  static List<Occasion> occasions(Task task, Site site, GateResult result) {
    return Occasion.of(
        task.row().briefClass(),
        task.reach().isPresent(),
        result,
        Stream.concat(
                site.git().changes(site.base(), site.commit()).stream().map(Change::path),
                site.git().touchesBehind(site.base(), site.commit(), Manifests::includes).stream()
                    .map(Touch::path))
            .toList());
  }

  /** Refuses unless the task's grant, if it has one, holds for all that the commit touches. */
  void requireGrant(Task task, Site site) {
    task.reach()
        .ifPresent(reach -> {
          List<String> touched =
              site.git().changes(site.base(), site.commit()).stream().map(Change::path).toList();
          database.run(task.team().organisation(), tx -> reaches.require(tx, task, reach, touched));
        });
  }
}
