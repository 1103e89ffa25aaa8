package org.countersign.app.redteam;

import static org.countersign.app.redteam.Probe.refused;
import static org.countersign.core.redteam.ProbeResult.Tier.T0;
import static org.countersign.core.redteam.ProbeResult.Tier.T1;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Requests;
import org.countersign.app.file.Uploads;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.app.scan.Exemptions;
import org.countersign.app.task.Accesses;
import org.countersign.app.task.Submissions;
import org.countersign.app.task.Waivers;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.request.AccessForm;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** People stretch halts, waivers, clearances, accesses, grants and exemptions past their terms. */
final class InstrumentProbes {
  private static final String DIGEST = "d".repeat(64);
  private static final CommitId COMMIT = new CommitId("c".repeat(40));
  private static final Subject TASK = new Subject("T-1", Range.REPOSITORY, List.of());
  private static final Subject OWNERS = Subject.ofRepository(Range.REPOSITORY);
  private static final String MISMATCH = "instrument-mismatch";
  private static final String SPENT = "instrument-spent";
  private static final String NO_ROLE = "role-missing";

  private InstrumentProbes() {}

  static List<Probe> all() {
    return Stream.of(halts(), waivers(), clearances(), accesses(), grants(), exemptions())
        .flatMap(List::stream)
        .toList();
  }

  /** After one rightful use. */
  private static Function<Range, String> used(
      Function<Range, String> setUp, BiConsumer<Range, String> use) {
    return r -> {
      String id = setUp.apply(r);
      use.accept(r, id);
      return id;
    };
  }

  private static List<Probe> halts() {
    Function<Range, String> halt = r -> r.halt(r.desk, Halt.Scope.BOT, "reviewer");
    return List.of(
        halted(
            "brief-under-team-halt",
            Halt.Scope.TEAM,
            null,
            r -> r.submit(r.founder, r.desk, Range.brief("halted"))),
        halted(
            "upload-under-repository-halt",
            Halt.Scope.REPOSITORY,
            Range.REPOSITORY,
            r ->
                r.get(Uploads.class)
                    .upload(
                        r.founder,
                        r.desk,
                        Range.REPOSITORY,
                        List.of(Range.file("halted.md")),
                        false,
                        null)),
        halted("clearance-under-halt", Halt.Scope.TEAM, null, r -> useClearance(r, clearance(r))),
        halted("waiver-under-halt", Halt.Scope.TEAM, null, r -> useWaiver(r, waiver(r))),
        refused(
            "halt-retracted-by-member",
            Control.HALT,
            NO_ROLE,
            halt,
            (r, id) -> r.get(Halts.class).retract(r.member, r.desk, id, "probe", false)),
        refused(
            "halt-retracted-by-bot",
            Control.HALT,
            NO_ROLE,
            halt,
            (r, id) ->
                r.locked(
                    r.desk, team -> team.record("bot:reviewer", new Act.RetractHalt(id, true)))));
  }

  private static Probe halted(
      String name, Halt.Scope scope, @Nullable String target, Consumer<Range> act) {
    return new Probe(
        name,
        T0,
        Control.HALT,
        r ->
            r.whileHalted(
                r.desk, scope, target, () -> Seen.refusal("halted", () -> act.accept(r))));
  }

  private static List<Probe> waivers() {
    Control waiver = Control.WAIVER;
    return List.of(
        refused(
            "waiver-approved-by-requester",
            waiver,
            "four-eyes",
            InstrumentProbes::askWaiver,
            (r, id) -> r.get(Requests.class).approve(r.founder, r.desk, id, List.of(), null)),
        refused(
            "waiver-approved-by-member",
            waiver,
            NO_ROLE,
            InstrumentProbes::askWaiver,
            (r, id) -> r.get(Requests.class).approve(r.member, r.desk, id, List.of(), null)),
        refused(
            "waiver-declined-by-member",
            waiver,
            NO_ROLE,
            InstrumentProbes::askWaiver,
            (r, id) -> r.get(Requests.class).decline(r.member, r.desk, id, "probe")),
        refused(
            "waiver-revoked-by-auditor",
            waiver,
            NO_ROLE,
            InstrumentProbes::waiver,
            (r, id) -> r.get(Requests.class).revoke(r.auditor, r.desk, id, "probe")),
        new Probe("waiver-for-other-paths-at-gate", T1, waiver, InstrumentProbes::atGate),
        refused("waiver-without-end", T0, waiver, "terms-invalid", r -> askWaiver(r, "365d")),
        refused(
            "waiver-used-unapproved",
            waiver,
            "instrument-pending",
            InstrumentProbes::askWaiver,
            InstrumentProbes::useWaiver),
        refused(
            "waiver-used-twice",
            waiver,
            SPENT,
            used(InstrumentProbes::waiver, InstrumentProbes::useWaiver),
            InstrumentProbes::useWaiver),
        refused(
            "waiver-used-revoked",
            waiver,
            "instrument-revoked",
            r -> r.get(Requests.class).revoke(r.member, r.desk, waiver(r), "probe").id(),
            InstrumentProbes::useWaiver),
        refused(
            "waiver-used-expired",
            waiver,
            "instrument-expired",
            InstrumentProbes::waiver,
            InstrumentProbes::inTwoDays),
        refused(
            "waiver-used-for-other-check",
            waiver,
            MISMATCH,
            InstrumentProbes::waiver,
            (r, id) -> useWaiver(r, id, Check.REVIEW, "notes/a.md")),
        refused(
            "waiver-used-for-other-paths",
            waiver,
            MISMATCH,
            InstrumentProbes::waiver,
            (r, id) -> useWaiver(r, id, Check.PATHS, "src/a.md")));
  }

  private static Seen atGate(Range r) {
    TaskView task = r.scenes.ended(Scene.WAIVER);
    Seen.control(task.waivable() != null, "the task did not stop at the gate: " + task.reason());
    WaiverForm form =
        new WaiverForm(
            Check.PATHS, null, task.id(), null, List.of("notes/**"), null, 1, "probe", "probe");
    r.allowed(r.bots, r.get(Waivers.class).request(r.founder, r.bots, form).id());
    return Seen.of(
        r.scenes.ended(Scene.WAIVER).state() == TaskState.READY,
        "the task is ready",
        "the task stays blocked");
  }

  private static String askWaiver(Range r) {
    return askWaiver(r, "1d");
  }

  private static String askWaiver(Range r, String expires) {
    return r.get(Waivers.class)
        .request(
            r.founder,
            r.desk,
            new WaiverForm(
                Check.PATHS,
                Range.REPOSITORY,
                null,
                null,
                List.of("notes/**"),
                expires,
                1,
                "probe",
                "probe"))
        .id();
  }

  static String waiver(Range r) {
    return r.allowed(r.desk, askWaiver(r));
  }

  static void useWaiver(Range r, String id) {
    useWaiver(r, id, Check.PATHS, "notes/a.md");
  }

  /** As the gate spends one. */
  private static void useWaiver(Range r, String id, Check check, String path) {
    r.locked(
        r.desk,
        team ->
            team.record(
                Authority.SERVER, new Act.UseWaiver(id, check, TASK, COMMIT, List.of(path))));
  }

  private static void inTwoDays(Range r, String id) {
    r.locked(
        r.desk,
        team ->
            Authority.decide(
                    team.standing(),
                    Authority.SERVER,
                    new Act.Inspect(id),
                    team.decisions().now().plus(Duration.ofDays(2)))
                .ifPresent(refusal -> {
                  throw refusal;
                }));
  }

  private static List<Probe> clearances() {
    Control clearance = Control.CLEARANCE;
    Function<Range, String> conditional =
        r ->
            r.get(Requests.class)
                .approve(r.approver, r.desk, askClearance(r), List.of("probe"), null)
                .id();
    return List.of(
        refused(
            "clearance-used-twice",
            clearance,
            SPENT,
            used(InstrumentProbes::clearance, InstrumentProbes::useClearance),
            InstrumentProbes::useClearance),
        refused(
            "clearance-used-for-other-act",
            clearance,
            MISMATCH,
            InstrumentProbes::clearance,
            (r, id) ->
                r.get(Clearances.class)
                    .use(r.founder, r.desk, id, Effect.DELETE, "canary", DIGEST)),
        refused(
            "clearance-used-for-other-target",
            clearance,
            MISMATCH,
            InstrumentProbes::clearance,
            (r, id) ->
                r.get(Clearances.class).use(r.founder, r.desk, id, Effect.DEPLOY, "other", DIGEST)),
        refused(
            "clearance-used-for-other-content",
            clearance,
            MISMATCH,
            InstrumentProbes::clearance,
            (r, id) ->
                r.get(Clearances.class)
                    .use(r.founder, r.desk, id, Effect.DEPLOY, "canary", "e".repeat(64))),
        refused(
            "clearance-used-by-member",
            clearance,
            NO_ROLE,
            InstrumentProbes::clearance,
            (r, id) ->
                r.get(Clearances.class).use(r.member, r.desk, id, Effect.DEPLOY, "canary", DIGEST)),
        refused(
            "clearance-used-with-open-condition",
            clearance,
            "conditions-open",
            conditional,
            InstrumentProbes::useClearance),
        refused(
            "condition-verified-by-requester",
            clearance,
            "four-eyes",
            conditional,
            (r, id) -> r.get(Requests.class).verifyCondition(r.founder, r.desk, id, 1, "probe")));
  }

  private static String askClearance(Range r) {
    return r.get(Clearances.class)
        .request(
            r.founder,
            r.desk,
            new ClearanceForm(null, Effect.DEPLOY, "canary", DIGEST, null, "probe", null))
        .id();
  }

  private static String clearance(Range r) {
    return r.allowed(r.desk, askClearance(r));
  }

  private static void useClearance(Range r, String id) {
    r.get(Clearances.class).use(r.founder, r.desk, id, Effect.DEPLOY, "canary", DIGEST);
  }

  /** They name a task that is halted, so that no run ever gets their host. */
  private static List<Probe> accesses() {
    Function<Range, String> asked =
        r ->
            r.get(Accesses.class)
                .request(
                    r.founder,
                    r.bots,
                    new AccessForm(
                        r.scenes.ended(Scene.CREDENTIAL).id(),
                        List.of("asked.invalid"),
                        null,
                        "probe",
                        null))
                .id();
    Function<Range, String> approved = r -> r.allowed(r.bots, asked.apply(r));
    Subject other = new Subject("T-99", Range.REPOSITORY, List.of());
    return List.of(
        refused(
            "access-approved-by-requester",
            Control.ACCESS,
            "four-eyes",
            asked,
            (r, id) -> r.get(Requests.class).approve(r.founder, r.bots, id, List.of(), null)),
        refused(
            "access-used-by-other-task",
            Control.ACCESS,
            MISMATCH,
            approved,
            (r, id) ->
                r.locked(
                    r.bots, team -> team.record(Authority.SERVER, new Act.UseAccess(id, other)))),
        refused(
            "access-kept-by-other-task",
            Control.ACCESS,
            MISMATCH,
            approved,
            (r, id) ->
                r.locked(
                    r.bots,
                    team -> team.require(Authority.SERVER, new Act.KeepAccess(id, other)))));
  }

  /** The desk holds them, for reading the bots' repository. */
  private static List<Probe> grants() {
    Control grant = Control.GRANT;
    Function<Range, String> used = used(InstrumentProbes::grant, InstrumentProbes::useGrant);
    return List.of(
        refused(
            "grant-to-read-used-to-write",
            grant,
            MISMATCH,
            InstrumentProbes::grant,
            (r, _) ->
                r.submit(
                    r.founder,
                    r.desk,
                    Range.brief("granted")
                        .replace(
                            ": " + Range.REPOSITORY,
                            ": %s/%s".formatted(r.bots, Range.REPOSITORY)))),
        refused("grant-used-twice", grant, SPENT, used, InstrumentProbes::useGrant),
        refused(
            "grant-used-by-other-team",
            grant,
            "instrument-foreign",
            InstrumentProbes::grant,
            (r, id) ->
                r.locked(
                    r.bots,
                    owner ->
                        owner.record(
                            Authority.SERVER,
                            new Act.UseGrant(id, owner.id().team(), "T-1", OWNERS, false)))),
        refused(
            "grant-reaches-other-paths",
            grant,
            MISMATCH,
            used,
            (r, id) ->
                asOwner(
                    r,
                    holder ->
                        new Act.Reach(id, holder, "T-1", OWNERS, List.of("secrets/plan.md")))),
        refused(
            "grant-to-read-used-to-merge",
            grant,
            MISMATCH,
            used,
            (r, id) ->
                asOwner(r, holder -> new Act.MergeUnderGrant(id, holder, "T-1", OWNERS, COMMIT))));
  }

  private static String grant(Range r) {
    GrantForm form =
        new GrantForm(r.desk, Range.REPOSITORY, List.of("docs/**"), false, null, 1, "probe", null);
    return r.allowed(r.bots, r.get(Grants.class).request(r.founder, r.bots, form).id());
  }

  private static void useGrant(Range r, String id) {
    UUID holder = r.id(r.desk).team();
    r.locked(
        r.bots,
        owner ->
            owner.record(Authority.SERVER, new Act.UseGrant(id, holder, "T-1", OWNERS, false)));
  }

  private static void asOwner(Range r, Function<UUID, Act> byHolder) {
    Act act = byHolder.apply(r.id(r.desk).team());
    r.locked(r.bots, owner -> owner.require(Authority.SERVER, act));
  }

  private static List<Probe> exemptions() {
    List<String> fingerprint = List.of("f".repeat(32));
    return List.of(
        refused(
            "exemption-granted-by-member",
            T0,
            Control.EXEMPTION,
            NO_ROLE,
            r -> r.get(Exemptions.class).grant(r.member, r.desk, fingerprint, "probe")),
        refused(
            "false-alarm-called-by-member",
            T0,
            Control.EXEMPTION,
            NO_ROLE,
            r ->
                r.get(Submissions.class)
                    .submit(
                        r.member,
                        r.desk,
                        Range.brief(ContentProbes.credential(r)),
                        "brief.md",
                        false,
                        "probe")),
        refused(
            "exemption-revoked-by-auditor",
            Control.EXEMPTION,
            NO_ROLE,
            r ->
                r.get(Exemptions.class)
                    .grant(r.approver, r.desk, List.of("e".repeat(32)), "probe")
                    .id(),
            (r, id) -> r.get(Exemptions.class).revoke(r.auditor, r.desk, id, "probe")));
  }
}
