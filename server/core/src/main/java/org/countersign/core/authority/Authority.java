package org.countersign.core.authority;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/**
 * The one function that decides whether an act may happen. Console, API, command line and jobs all
 * ask it, and the verifier asks it again of every entry. So a rule may only be tightened for
 * entries that call for it: evidence that passed must pass for ever.
 */
public final class Authority {
  public static final String SERVER = "server";

  /** Speaks for a person's groups. It may ask for their roles and take them away, and no more. */
  public static final String IDENTITY_PROVIDER = "identity-provider";

  private Authority() {}

  /** Empty means leave. */
  public static Optional<Refusal> decide(Standing standing, String actor, Act act, Instant now) {
    try {
      judge(new Case(standing, actor, now), act);
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(refusal);
    }
  }

  public static Optional<Refusal> decide(Act.Plain act) {
    return decide(Standing.EMPTY, SERVER, act, Instant.EPOCH);
  }

  /** Returns only with leave. */
  public static void require(Act.Plain act) {
    judge(new Case(Standing.EMPTY, SERVER, Instant.EPOCH), act);
  }

  private static void judge(Case at, Act act) {
    if (act instanceof Act.Work work) {
      List<Halt> halts = at.standing().haltsOn(work.subject());
      if (!halts.isEmpty()) {
        throw halts.getFirst().refusal();
      }
    }
    switch (act) {
      case Act.Read(var roles) -> Case.entitled(!roles.isEmpty(), "You are not in this team.");
      case Act.Operate(var operator) ->
          Case.entitled(operator, "Only the installation's operator may do this.");
      case Act.Administer(var admin) ->
          Case.entitled(admin, "Only an admin of the organisation may do this.");
      case Act.Audit(var auditor) -> Case.entitled(auditor, "You are not in this team.");
      case Act.Oversee(var oversees) ->
          Case.entitled(oversees, "Only an admin or an auditor of the organisation may do this.");
      case Act.Submit _ -> at.needs(TeamRole.MEMBER);
      case Act.Hold(var role) -> at.needs(role);
      case Act.Direct _ -> at.needs(TeamRole.LEAD);
      case Act.Federate _ -> at.needsLeadOrAdmin();
      case Act.AllowCall _ -> at.needs(TeamRole.APPROVER);
      case Act.DenyCall _ -> at.needsAnyRole();
      case Act.Proceed _ -> {}
      case Act.Approve approve -> new Approvals(at).commit(approve);
      case Act.Merge merge -> merge(at, merge);
      case Act.RaiseHalt raise -> raise(at, raise);
      case Act.RetractHalt retract -> retract(at, retract);
      case Act.Exempt exempt -> new Exempting(at).grant(exempt);
      case Act.RevokeExemption revoke -> new Exempting(at).revoke(revoke);
      case Act.Ask ask -> new Asking(at).ask(ask);
      case Act.Decline decline -> new Asking(at).decline(decline);
      case Act.Revoke revoke -> new Asking(at).revoke(revoke);
      case Act.Allow allow -> new Approvals(at).request(allow);
      case Act.VerifyCondition verify -> new Approvals(at).condition(verify);
      case Act.Inspect(var id) -> new Uses(at).inForce(at.request(id));
      case Act.UseWaiver use -> new Uses(at).waiver(use);
      case Act.UseClearance use -> new Uses(at).clearance(use);
      case Act.UseGrant use -> new Uses(at).grant(use);
      case Act.UseAccess use -> new Uses(at).access(use);
      case Act.KeepAccess keep -> new Uses(at).keptAccess(keep);
      case Act.Reach reach -> new Uses(at).reach(reach);
      case Act.MergeUnderGrant merge -> new Uses(at).mergeUnderGrant(merge);
      case Act.DoWithout(var people) -> new Changes(at).doWithout(people);
      case Act.Enact enact -> new Changes(at).enact(enact);
      case Act.RemoveSigner remove -> new Changes(at).removeSigner(remove);
    }
  }

  private static void merge(Case at, Act.Merge merge) {
    if (!merge.gaps().isEmpty()) {
      throw Refusal.refused(
          "merge-unproven",
          "The ledger does not support this merge. " + String.join(" ", merge.gaps()),
          "Ask for changes, so that gate, review and approval run again.");
    }
    Optional<Refusal> lapsed = decide(at.standing(), merge.approver(), merge.approval(), at.now());
    if (lapsed.isPresent()) {
      throw Refusal.refused(
          "approval-lapsed",
          lapsed.get().code().equals("role-missing")
              ? "The person who approved is no longer an approver."
              : "The approval does not count. " + lapsed.get().reason(),
          "Cancel the task and retry it, so that it can be approved anew.");
    }
    new Uses(at).behind(merge);
    new Consents(at.standing(), merge.subject().task()).require(merge.dangers());
    new Exempting(at).behind(merge);
  }

  /** An organisation's halt is written into each team's ledger, whoever is on its roster. */
  private static void raise(Case at, Act.RaiseHalt raise) {
    if (at.isPerson() && raise.scope() != Halt.Scope.ORGANISATION) {
      at.needsAnyRole();
    }
    at.needsFresh(raise.id());
  }

  private static void retract(Case at, Act.RetractHalt retract) {
    Case.entitled(at.isPerson(), "Only a person retracts a halt.");
    Halt halt =
        at.standing()
            .halt(retract.id())
            .orElseThrow(() ->
                Refusal.notFound(
                    "halt-unknown",
                    "The team has no halt %s.".formatted(Printable.quoted(retract.id())),
                    "Give its whole id, as `countersign halt list` prints it."));
    if (halt.scope() == Halt.Scope.ORGANISATION) {
      Case.entitled(retract.operator(), "Only an admin of the organisation retracts its halt.");
    } else {
      at.needs(TeamRole.APPROVER);
    }
    if (!halt.isOpen()) {
      throw Refusal.refused(
          "halt-retracted",
          "The %s is already retracted.".formatted(halt.label()),
          "`countersign halt list` shows those that are open.");
    }
  }
}
