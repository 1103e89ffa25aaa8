package org.countersign.core.authority;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.jspecify.annotations.Nullable;

/** Something that needs leave, with the facts that bear on it. */
public sealed interface Act {
  /** An act that no ledger bears on. */
  sealed interface Plain extends Act {}

  /** An act that halts can stop. */
  sealed interface Work extends Act {
    Subject subject();
  }

  /** An act that is an entry of the authority chain. Its members are that entry's data. */
  sealed interface Recorded extends Act {}

  /** A recorded act on the request with this id. */
  sealed interface OnRequest extends Recorded {
    String id();
  }

  /** Spend one use of an instrument. */
  sealed interface Use extends OnRequest, Work {}

  /** See a team and its tasks. */
  record Read(Set<TeamRole> roles) implements Plain {}

  /** Touch the installation itself: name its folders and addresses, or install a harness. */
  record Operate(boolean operator) implements Plain {}

  /** Manage the organisation: its people, its list of teams and its budget. */
  record Administer(boolean admin) implements Plain {}

  /** See every team, without a place on its roster. */
  record Audit(boolean auditor) implements Plain {}

  /** Read the organisation's own records, such as who read what. */
  record Oversee(boolean adminOrAuditor) implements Plain {}

  /** What needs a role, and sets nothing going: cancel a task, or revoke a key. */
  record Hold(TeamRole role) implements Act {}

  /** Submit a brief, or answer, send back or retry a task that one has submitted. */
  record Submit(Subject subject) implements Work {}

  /** Check a repository, or answer, send back or retry anybody's task. */
  record Direct(Subject subject) implements Work {}

  /** Name the team among peers, rotate its keys for them, or ask to pair or to loosen terms. */
  record Federate() implements Act {}

  /** Let a tool call run that the guard holds. */
  record AllowCall(Subject subject) implements Work {}

  /** Say no to a tool call that the guard holds. */
  record DenyCall() implements Act {}

  /** The server takes the next step of a task or a check. */
  record Proceed(Subject subject) implements Work {}

  /**
   * Say yes to a commit.
   *
   * @param requesters whoever may have asked for its change to a trust root
   * @param relaxing whether it changes a trust root, or a security bot has halted it
   * @param number which approval of the task this is, so that no signature serves twice
   */
  record Approve(
      Subject subject,
      CommitId commit,
      List<String> requesters,
      boolean relaxing,
      int number,
      @Nullable String signature)
      implements Work {}

  /**
   * Push an approved commit.
   *
   * @param gaps what the task's signed entries lack for this merge
   * @param waivers the id of the waiver by which each check was passed
   * @param exemptions those on which the scanner's verdicts rest
   * @param needsClearance whether the repository is another team's, or it deletes in bulk
   * @param dangers the marks of the changes that need a yes of their own
   */
  record Merge(
      Subject subject,
      List<String> gaps,
      String approver,
      Approve approval,
      List<Waived> waivers,
      List<String> exemptions,
      boolean needsClearance,
      List<String> dangers)
      implements Work {}

  /** Go on with a task that has spent a use of this grant, and that touches these paths. */
  record Reach(String id, UUID holder, String task, Subject subject, List<String> paths)
      implements Work {}

  /** Leave the team to those on its roster who are not among these people. */
  record DoWithout(List<String> people) implements Act {}

  /** Ask whether an instrument is in force, and spend nothing. */
  record Inspect(String id) implements Act {}

  /** Stop all that derives from the target. */
  record RaiseHalt(String id, Halt.Scope scope, @Nullable String target) implements Recorded {
    public RaiseHalt {
      Objects.requireNonNull(id);
      Objects.requireNonNull(scope);
    }
  }

  /**
   * End the halt with exactly this id. {@code operator} is true of any admin of the organisation.
   */
  record RetractHalt(String id, boolean operator) implements Recorded {}

  /**
   * Declare the scanner's findings with these fingerprints false alarms.
   *
   * @param rules those of the findings, where they are known
   * @param task the one that they had halted
   */
  record Exempt(String id, List<String> fingerprints, List<String> rules, @Nullable String task)
      implements Recorded {
    public Exempt {
      Objects.requireNonNull(id);
      fingerprints = List.copyOf(fingerprints);
      rules = List.copyOf(rules);
    }
  }

  /** Let an exemption's findings count again. */
  record RevokeExemption(String id) implements Recorded {}

  /** Ask for something that relaxes a rule. */
  record Ask(String id, Terms terms) implements OnRequest {}

  /** Say yes to a request. With conditions, it is a CONDITIONAL PASS. */
  record Allow(String id, FourEyes fourEyes, int conditions, @Nullable String signature)
      implements OnRequest {}

  /** Say no to a request, or withdraw one's own. */
  record Decline(String id) implements OnRequest {}

  /** End an instrument before its time. */
  record Revoke(String id) implements OnRequest {}

  /** Vouch for a clearance's condition. They count from 1. */
  record VerifyCondition(String id, int condition, FourEyes fourEyes) implements OnRequest {}

  /** Pass a check on a commit. The paths that break it are judged, but too many for an entry. */
  record UseWaiver(
      String id,
      Check check,
      Subject subject,
      CommitId commit,
      @JsonIgnore @Nullable List<String> paths)
      implements Use {}

  /** Do the cleared act. */
  record UseClearance(String id, Effect act, String target, String digest, Subject subject)
      implements Use {}

  /** Start a task of the holder's in the subject's repository. */
  record UseGrant(String id, UUID holder, String task, Subject subject, boolean write)
      implements Use {}

  /** Open an access's hosts to its task. */
  record UseAccess(String id, Subject subject) implements Use {}

  /** Start a run with the hosts of an access that its task has spent. */
  record KeepAccess(String id, Subject subject) implements Work {}

  /** Let the holder's task push this commit, which orders its merge with the owner's halts. */
  record MergeUnderGrant(String id, UUID holder, String task, Subject subject, CommitId commit)
      implements OnRequest, Work {}

  /** Carry a change out: one that the request approved, or without one a narrowing. */
  record Enact(Terms.Change change, @Nullable String request) implements Recorded {}

  /** Stop accepting signatures by this key. */
  record RemoveSigner(String person, String key) implements Recorded {}
}
