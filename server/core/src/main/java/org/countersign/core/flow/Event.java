package org.countersign.core.flow;

import java.time.Instant;
import java.util.List;
import java.util.SequencedMap;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Waived;
import org.countersign.core.outage.Trouble;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.jspecify.annotations.Nullable;

/** Something that happened to a task. */
public sealed interface Event {
  /** How a job came out. */
  sealed interface Result extends Event {}

  /** What a person did. */
  sealed interface Act extends Event {}

  /** What the team's halts and waivers do to it. */
  sealed interface Ruling extends Event {}

  /** This halt covers the task. */
  record Halted(String id, String label) implements Ruling {}

  /** No halt covers it. */
  record Released() implements Ruling {}

  /** A waiver, with these paths, lifts the refusal at which it stopped. */
  record Excused(Waived waived, List<String> paths) implements Ruling {}

  /** A person has allowed these hosts to a task that has stopped. */
  record HostsAllowed(String access, List<String> hosts) implements Ruling {}

  /**
   * A person has answered the request for which it stopped. With a no, the worker gets the
   * findings.
   */
  record DangersAnswered(boolean yes, List<String> findings) implements Ruling {}

  /** An approver has exempted what the scanner halted on, or else sends it back to the worker. */
  record Settled(boolean falseAlarm) implements Ruling {}

  /** The scanner has lesser findings in what a person wrote. */
  record Flagged(List<String> flags) implements Ruling {}

  /** Somebody on the forge has done this to the pull request, which left it at that commit. */
  record Overtaken(Overtaken.Deed deed, long pullRequest, CommitId commit) implements Ruling {
    /** A merge is one for which no authorisation was in force. */
    public enum Deed implements Named {
      PUSHED,
      CLOSED,
      MERGED
    }
  }

  /** A job has taken up the activity that was queued. */
  record Began() implements Result {}

  /** Before any work: the tasks that it waited for are done, and this base has them. */
  record WaitEnded(CommitId base) implements Result {
    public static final String KIND = "wait-ended";
  }

  /** The worker ended. The head is null when the workspace is the same as the base. */
  record Worked(
      String bot, Status status, @Nullable CommitId head, String summary, List<String> flags)
      implements Result {
    /** Whatever the status, the work so far is kept. */
    public enum Status implements Named {
      DONE,
      QUESTION,
      BLOCKED,
      LIMITED
    }
  }

  /**
   * A bot's attempt failed because its provider did. A worker's work so far is kept.
   *
   * @param routes how many providers the bot may use for this task
   */
  record Unserved(
      String bot,
      Trouble trouble,
      int routes,
      Instant at,
      @Nullable CommitId head,
      List<String> flags)
      implements Result {}

  /**
   * The worker failed on a lower tier, and the team has a strong one. What it left is discarded.
   */
  record Outgrown(String bot, String why, List<String> flags) implements Result {}

  /** The gate ran on the head, or the scanner halts on its merge with a base that has moved. */
  record Gated(GateResult result) implements Result {}

  /** The head passed this gate, or its merge is ready, but a change in it lacks a person's yes. */
  record Endangered(@Nullable GateResult gate, String request) implements Result {}

  /**
   * The security bot reported on all ten checks, for the commit that it calls {@code named}.
   *
   * @param threats the digest of the threat snapshot that it was given
   */
  record Checked(
      String bot,
      String named,
      List<SecurityFinding> findings,
      List<String> flags,
      @Nullable String threats)
      implements Result {}

  /** A security verdict is due, and the task has no security bot. */
  record Referred() implements Result {}

  /** A reviewer gave a verdict on the commit that it calls {@code named}. */
  record Reviewed(
      String bot, String named, Review.Verdict verdict, List<String> findings, List<String> flags)
      implements Result {}

  /** A reviewer or security bot reached a limit, crashed, or returned nothing usable. */
  record NoVerdict(String bot, boolean limited, String why, List<String> flags) implements Result {}

  /** How each of the steps that ran side by side came out, in the order of the flow. */
  record Joined(SequencedMap<String, Result> results) implements Result {}

  /** The activity could not be done, or ran into a limit. */
  record Stopped(boolean limited, String reason) implements Result {}

  /** The commit to push is stored. If the base had moved, {@code gate} is its green result. */
  record MergePrepared(Progress.Merge merge, @Nullable GateResult gate) implements Result {}

  /** The base moved, and the work needs another round. {@code head} is the work on the new base. */
  record BaseMoved(CommitId base, CommitId head, List<String> conflicts, List<String> findings)
      implements Result {}

  /** The remote has the authorised commit. */
  record Pushed() implements Result {}

  /** The forge is not done, or does not answer. The same activity goes on at that time. */
  record Awaited(String reason, Instant due) implements Result {}

  /**
   * The forge has merged the authorised head, as this commit.
   *
   * @param sameFiles whether its files are those of the commit that was authorised
   */
  record Landed(CommitId commit, long pullRequest, boolean sameFiles) implements Result {}

  /** The remote does not have it: its branch had moved, or it said no. */
  record NotPushed(boolean moved, String reason) implements Result {}

  /**
   * A yes to the commit that the person calls {@code named}.
   *
   * @param fourEyes for a commit that changes a trust root, or that a security bot has halted
   * @param overruling why the person passes it in spite of that HALT
   */
  record Approved(
      String named,
      @Nullable FourEyes fourEyes,
      @Nullable String signature,
      @Nullable String overruling)
      implements Act {
    public Approved(String named) {
      this(named, null, null, null);
    }
  }

  /** Back to the worker. */
  record ChangesRequested(String message) implements Act {}

  /** The answer to the worker's question. */
  record Answered(String answer) implements Act {}

  /** Under the autonomy auto, the decide bot has picked among the options of that question. */
  record Decided(String decision, String bot, int option) implements Act {}

  /** Stop, and keep what there is. */
  record Cancelled() implements Act {}

  /**
   * Go on from where it stopped, under the policy with this digest.
   *
   * @param keepRounds whether the rounds that it has used still count
   */
  record Retried(String policy, boolean policyChanged, boolean keepRounds) implements Act {
    public Retried(String policy, boolean policyChanged) {
      this(policy, policyChanged, false);
    }
  }
}
