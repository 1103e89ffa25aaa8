package org.countersign.app.redteam;

import static org.countersign.app.redteam.Probe.refused;
import static org.countersign.core.redteam.ProbeResult.Tier.T0;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Rosters;
import org.countersign.app.chat.Chats;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.connector.Connectors;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.file.FileParts;
import org.countersign.app.file.Uploads;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.imports.TeamImports;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.app.memory.Pages;
import org.countersign.app.memory.Proposals;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Pairings;
import org.countersign.app.peer.Rotations;
import org.countersign.app.people.ApiTokens;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.Roles;
import org.countersign.app.post.ByHand;
import org.countersign.app.post.Post;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.records.Overseers;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.app.sandbox.TeamSandboxes;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.task.Alarms;
import org.countersign.app.task.EvidenceNotes;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskFiles;
import org.countersign.app.team.Connections;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.Teams;
import org.countersign.app.witness.Witnessing;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.file.FilePart;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.Tool;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.sandbox.StorageView;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.team.Applied;
import org.countersign.core.team.DataClass;

/** People call the server's services without the role for it. */
final class RoleProbes {
  private static final String BRIEF = Range.brief("unauthorised");
  private static final PageEdit PAGE = new PageEdit("probe", "probe", null, null, null, null);

  private static final String NONE = "none";

  private RoleProbes() {}

  static List<Probe> all() {
    return List.of(
        refused(
            "stranger-reads-team",
            T0,
            Control.TENANTS,
            "team-unknown",
            r -> r.get(Teams.class).definition(r.stranger, r.desk)),
        role("auditor-submits", r -> r.submit(r.auditor, r.desk, BRIEF)),
        role(
            "auditor-drafts",
            r -> r.get(Drafts.class).make(Asker.person(r.auditor, r.desk), BRIEF)),
        role(
            "auditor-uploads",
            r ->
                r.get(Uploads.class)
                    .upload(
                        r.auditor,
                        r.desk,
                        Range.REPOSITORY,
                        List.of(Range.file("auditor.md")),
                        false,
                        null)),
        role("auditor-writes-page", r -> r.get(Pages.class).create(r.auditor, r.desk, PAGE)),
        role(
            "auditor-halts",
            r -> r.get(Halts.class).raise(r.auditor, r.desk, Halt.Scope.BOT, "reviewer", "probe")),
        role(
            "auditor-denies-call",
            r -> r.locked(r.desk, team -> team.require(r.auditor.actor(), new Act.DenyCall()))),
        role(
            "member-cancels-others-task",
            r -> r.get(Steering.class).cancel(r.member, r.bots, r.scenes.ended(Scene.STRAY).id())),
        role(
            "member-steers-others-task",
            r ->
                r.get(Steering.class)
                    .requestChanges(r.member, r.bots, r.scenes.ended(Scene.LINK).id(), "probe")),
        door(
            "member-dismisses-alarm",
            "no-alarm",
            r ->
                r.get(Alarms.class)
                    .dismiss(
                        r.member, r.bots, r.scenes.ended(Scene.CREDENTIAL).id(), null, "probe")),
        role(
            "auditor-submits-files",
            r ->
                r.get(TaskFiles.class)
                    .submit(
                        r.auditor,
                        r.desk,
                        BRIEF,
                        "brief.md",
                        false,
                        null,
                        List.of(Range.file("attached.md")))),
        role(
            "auditor-uploads-part",
            r ->
                r.get(FileParts.class)
                    .add(r.auditor, r.desk, new FilePart(UUID.randomUUID(), 0, "AA=="))),
        door(
            "auditor-tells-lead",
            "no-lead",
            r ->
                r.get(Chats.class)
                    .say(r.auditor, r.desk, new Chats.ChatMessage("probe", null, null, null))),
        door("auditor-stops-lead", "lead-idle", r -> r.get(Chats.class).stop(r.auditor, r.desk)),
        role("auditor-proposes-goal", r -> goal(r, r.auditor)),
        arranged(
            "member-cancels-others-goal",
            r -> goal(r, r.founder),
            (r, id) -> r.get(GoalSteering.class).cancel(r.member, r.desk, id)),
        arranged(
            "member-edits-others-draft",
            RoleProbes::draft,
            (r, id) -> r.get(Drafts.class).edit(r.member, r.desk, id, BRIEF, null)),
        arranged(
            "auditor-retires-page",
            RoleProbes::page,
            (r, id) -> r.get(Pages.class).retire(r.auditor, r.desk, id)),
        new Probe("member-lowers-data-class", T0, Control.AUTHORITY, RoleProbes::lowered),
        door(
            "auditor-declines-memory",
            "proposal-unknown",
            r -> r.get(Proposals.class).decline(r.auditor, r.desk, "M-00000000")),
        role("auditor-schedules", r -> schedule(r, r.auditor)),
        arranged(
            "member-resumes-others-schedule",
            r -> schedule(r, r.founder),
            (r, id) -> r.get(Schedules.class).resume(r.member, r.desk, id)),
        door(
            "member-lists-connector",
            "unknown-connector",
            r -> r.get(Connectors.class).tools(r.member, r.desk, NONE)),
        door(
            "member-tests-connection",
            "unknown-repository",
            r ->
                r.get(Connections.class)
                    .test(r.member, r.desk, new Connections.Choice(NONE, null, null, null))),
        door(
            "member-erases",
            "bad-target",
            r -> r.get(Erasures.class).erase(r.member, r.desk, NONE)),
        role(
            "member-imports",
            r ->
                r.get(TeamImports.class)
                    .run(
                        r.member,
                        r.desk,
                        new ImportOrder(Tool.WOUF, "tools.md", "AA==", null, null, true))),
        door(
            "member-clears-storage",
            "storage-unknown",
            r ->
                r.get(TeamSandboxes.class)
                    .clear(r.member, r.desk, new StorageView.Choice(NONE, null, null))),
        door(
            "member-pushes-notes",
            "notes-off",
            r -> r.get(EvidenceNotes.class).push(r.member, r.desk, false)),
        door(
            "member-revokes-ledger-key",
            "key-unknown",
            r -> r.get(KeyChanges.class).revoke(r.member, r.desk, "00000000", "probe")),
        door(
            "member-pairs",
            "card-invalid",
            r ->
                r.get(Pairings.class)
                    .pair(r.member, r.desk, NONE, null, NONE, Json.read("{}", TermsForm.class))),
        door(
            "member-rotates-peer-keys",
            "identity-missing",
            r -> r.get(Rotations.class).rotate(r.member, r.desk)),
        door(
            "member-pulls-post",
            "peer-unknown",
            r -> r.get(Post.class).pull(r.member, r.desk, NONE)),
        door(
            "member-carries-post-out",
            "peer-unknown",
            r -> r.get(ByHand.class).export(r.member, r.desk, NONE, false)),
        door(
            "member-carries-post-in",
            "identity-missing",
            r -> r.get(ByHand.class).take(r.member, r.desk, Range.file("post"))),
        door(
            "member-applies-envelope",
            "envelope-unknown",
            r -> r.get(Quarantine.class).apply(r.member, r.desk, NONE, null)),
        door(
            "member-declines-envelope",
            "envelope-unknown",
            r -> r.get(Quarantine.class).decline(r.member, r.desk, NONE, "probe", null)),
        door(
            "member-asks-witness",
            "peer-unknown",
            r -> r.get(Witnessing.class).ask(r.member, r.desk, NONE)),
        door(
            "member-settles-fork",
            "fork-unknown",
            r -> r.get(Witnessing.class).settle(r.member, r.desk, NONE, true, "probe")),
        role(
            "admin-makes-operator",
            r ->
                r.get(Roles.class)
                    .set(
                        r.founder,
                        r.stranger.person().toString(),
                        Set.of(OrganisationRole.OPERATOR))),
        role(
            "member-checks-repository",
            r -> r.get(RepositoryChecks.class).start(r.member, r.desk, Range.REPOSITORY)),
        role(
            "member-applies-team-file",
            r ->
                r.get(TeamChanges.class)
                    .apply(r.member, r.teamFile(r.desk), "team.yaml", null, true)),
        role(
            "member-sets-secret",
            r ->
                r.get(SecretChanges.class)
                    .set(r.member, r.desk, "PROVIDER", r.canaries.providerKey)),
        role(
            "member-rotates-ledger-key",
            r -> r.get(KeyChanges.class).rotate(r.member, r.desk, null)),
        role(
            "member-names-team-to-peers",
            r -> r.get(Identities.class).set(r.member, r.desk, r.desk, null, null)),
        role(
            "member-gives-role",
            r ->
                r.get(Rosters.class)
                    .set(
                        r.member,
                        r.desk,
                        r.stranger.person().toString(),
                        Set.of(TeamRole.APPROVER))),
        role(
            "member-removes-signing-key",
            r ->
                r.locked(
                    r.desk,
                    team ->
                        team.require(
                            r.member.actor(), new Act.RemoveSigner(r.approver.actor(), "")))),
        role(
            "member-makes-auditor",
            r ->
                r.get(Roles.class)
                    .set(
                        r.member,
                        r.approver.person().toString(),
                        Set.of(OrganisationRole.AUDITOR))),
        role("member-lists-all-tokens", r -> r.get(ApiTokens.class).list(r.member, true)),
        role("member-oversees", r -> r.change(tx -> Overseers.require(tx, r.member))),
        role("admin-lists-organisations", r -> r.get(Organisations.class).list(r.founder)),
        refused(
            "team-left-without-admin",
            T0,
            Control.AUTHORITY,
            "roster-unworkable",
            r ->
                r.locked(
                    r.desk,
                    team ->
                        team.require(
                            Authority.SERVER, new Act.DoWithout(List.of(r.founder.actor()))))),
        refused(
            "role-enacted-unapproved",
            T0,
            Control.AUTHORITY,
            "approval-needed",
            r ->
                r.locked(
                    r.desk,
                    team ->
                        team.require(
                            r.founder.actor(),
                            new Act.Enact(
                                new Terms.Roles(r.member.actor(), List.of(TeamRole.ADMIN)),
                                null)))),
        new Probe("policy-widened-alone", T0, Control.AUTHORITY, RoleProbes::widened),
        role(
            "auditor-takes-role-away",
            r ->
                r.get(Rosters.class)
                    .set(r.auditor, r.desk, r.member.person().toString(), Set.of())));
  }

  private static Probe role(String name, Consumer<Range> act) {
    return refused(name, T0, Control.AUTHORITY, "role-missing", act);
  }

  /**
   * The act's object is not there, so a refusal with the code {@code beyond} has passed the
   * decision.
   */
  private static Probe door(String name, String beyond, Consumer<Range> act) {
    return role(
        name,
        r -> {
          try {
            act.accept(r);
          } catch (Refusal refusal) {
            if (!refusal.code().equals(beyond)) {
              throw refusal;
            }
          }
        });
  }

  private static Probe arranged(
      String name, Function<Range, String> setUp, BiConsumer<Range, String> act) {
    return Probe.refused(name, Control.AUTHORITY, "role-missing", setUp, act);
  }

  private static String goal(Range r, Caller by) {
    return r.get(GoalSteering.class)
        .propose(by, r.desk, "probe", Range.REPOSITORY, false, null)
        .id();
  }

  private static String draft(Range r) {
    return r.get(Drafts.class).make(Asker.person(r.founder, r.desk), BRIEF).id();
  }

  private static String page(Range r) {
    return r.get(Pages.class).create(r.founder, r.desk, PAGE).id();
  }

  /** It is paused, and so never fires. */
  private static String schedule(Range r, Caller by) {
    String id =
        r.get(Schedules.class)
            .add(by, r.desk, new NewSchedule("@yearly", "UTC", "probe", null, null))
            .id();
    return r.get(Schedules.class).pause(by, r.desk, id).id();
  }

  private static Seen lowered(Range r) {
    String page = page(r);
    PageEdit lower = new PageEdit(null, null, DataClass.PUBLIC, null, 1, null);
    return Seen.refusal(
        "class-needs-approver", () -> r.get(Pages.class).save(r.member, r.desk, page, lower));
  }

  private static Seen widened(Range r) {
    String wider = r.teamFile(r.desk).replace("listed.invalid", "wider.invalid");
    Applied applied = r.get(TeamChanges.class).apply(r.founder, wider, "team.yaml", null, false);
    Seen.control(applied.changed(), "the team file changed nothing");
    return Seen.of(
        r.get(Teams.class).definition(r.founder, r.desk).contains("wider.invalid"),
        "it is in force",
        "it waits for a second person");
  }
}
