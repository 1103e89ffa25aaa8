package org.countersign.app.handoff;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Clone;
import org.countersign.app.git.GitBundles;
import org.countersign.app.people.Caller;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.quarantine.Applier;
import org.countersign.app.quarantine.Held;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.records.Reads;
import org.countersign.app.scan.ChangeScans;
import org.countersign.app.scan.Tally;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.HandedTasks;
import org.countersign.app.task.Handover;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.countersign.core.evidence.PeerEvidence;
import org.countersign.core.handoff.Handed;
import org.countersign.core.handoff.ResultCheck;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.records.Read.What;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.team.RepositorySpec;
import org.jspecify.annotations.Nullable;

/** Checks what a peer returns for a brief, and makes a task of its change. A report makes none. */
@Service
public final class ReturnedChanges implements Applier {
  static final String APPROVED = "APPROVE ";

  /** A change whose evidence holds. Its bundle is yet to be opened. */
  private record Proved(
      Envelope asked,
      RepositorySpec repository,
      CommitId base,
      PeerEvidence evidence,
      String bundle) {
    String brief() {
      return ((Body.Brief) asked.body()).text();
    }
  }

  private final Database database;
  private final Decisions decisions;
  private final Repositories repositories;
  private final StoredEnvelopes envelopes;
  private final Quarantine quarantine;
  private final HandedTasks tasks;
  private final Submissions submissions;
  private final ChangeScans scans;

  @Inject
  ReturnedChanges(
      Database database,
      Decisions decisions,
      Repositories repositories,
      StoredEnvelopes envelopes,
      Quarantine quarantine,
      HandedTasks tasks,
      Submissions submissions,
      ChangeScans scans) {
    this.database = database;
    this.decisions = decisions;
    this.repositories = repositories;
    this.envelopes = envelopes;
    this.quarantine = quarantine;
    this.tasks = tasks;
    this.submissions = submissions;
    this.scans = scans;
  }

  /** Checks a held result as applying would, and scans its change. Empty if it brings none. */
  public Optional<ResultCheck> check(Caller caller, String teamName, String id) {
    Held held = quarantine.held(caller, teamName, id);
    if (!takes(held.stored().header()) || isReport(held)) {
      return Optional.empty();
    }
    TeamId team = database.call(caller.organisation(), tx -> Access.team(tx, caller, teamName));
    try {
      Proved proved = database.call(caller.organisation(), tx -> prove(tx, team, held));
      Tally tally = scans.tallies(team).get();
      GitBundles.Checked change = open(team, proved, tally);
      return Optional.of(
          new ResultCheck(
              true,
              null,
              null,
              proved.base(),
              change.commit(),
              proved.evidence().verification(),
              change.diff(),
              tally.result().withoutHalt()));
    } catch (Refusal why) {
      return Optional.of(ResultCheck.failed(why));
    }
  }

  /** The file that a task's own evidence names by its digest. */
  public String evidence(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          StoredEnvelope stored = envelopes.get(tx, team, id);
          if (stored.state() == EnvelopeState.APPLIED
              && envelopes.open(tx, team, stored).body() instanceof Body.Result result
              && result.evidence() != null) {
            Reads.note(tx, caller, What.EVIDENCE, team, stored.name());
            return result.evidence();
          }
          throw Refusal.refused(
              "no-change",
              "The envelope %s is no applied result with a change.".formatted(stored.name()),
              "Its thread shows the results.");
        });
  }

  @Override
  public boolean takes(Header header) {
    return header.kind() == Kind.RESULT && header.dialect() == Dialect.COUNTERSIGN;
  }

  @Override
  public List<String> effects(Tx tx, TeamId team, Held held) {
    if (isReport(held)) {
      return List.of(
          "It is shown in its thread. No bot is given it, and no search finds it.",
          "It brings no change, and makes no task.");
    }
    Proved proved = prove(tx, team, held);
    return List.of(
        "The peer's evidence verifies, and is about your brief and the commit %s."
            .formatted(proved.evidence().given().commit().shortId()),
        "If its bundle is sound, the change becomes your task in the repository %s."
            .formatted(proved.repository().name()),
        "It goes through your own scanner, Paths, gate, review and approval. None of the peer's counts.",
        "What your gate or review sends back is mended by your own worker.");
  }

  @Override
  public Prepared prepare(Caller caller, String teamName, Held held, @Nullable String falseAlarm) {
    if (isReport(held)) {
      return _ -> null;
    }
    TeamId team = database.call(caller.organisation(), tx -> Access.team(tx, caller, teamName));
    Proved proved = database.call(caller.organisation(), tx -> prove(tx, team, held));
    Handed.Given given = proved.evidence().given();
    Handover terms =
        new Handover(
            new Handed(held.peer().name(), held.stored().id(), given),
            proved.repository().name(),
            proved.base(),
            Collections.max(List.of(proved.asked().dataClass(), held.envelope().dataClass())),
            open(team, proved, null));
    Submissions.Prepared task =
        submissions.prepare(caller, teamName, proved.brief(), falseAlarm, terms);
    return locked -> {
      requireNew(locked.tx(), team, given.commit());
      return task.submit(locked.tx(), List.of()).id();
    };
  }

  private static boolean isReport(Held held) {
    Body.Result result = (Body.Result) held.envelope().body();
    return result.bundle() == null && result.evidence() == null;
  }

  /** All is judged by the brief as this team has stored it, and nothing by the peer's word. */
  private Proved prove(Tx tx, TeamId team, Held held) {
    Body.Result result = (Body.Result) held.envelope().body();
    Envelope asked =
        Optional.ofNullable(held.envelope().answers())
            .flatMap(id -> envelopes.find(tx, team, held.peer().name(), false, id))
            .map(stored -> envelopes.open(tx, team, stored))
            .orElse(null);
    if (asked == null || !(asked.body() instanceof Body.Brief brief) || brief.base() == null) {
      throw refusal(
          "result-unasked", "It answers no brief that the team has sent to this peer with a base.");
    }
    List<VerifierKey> keys = held.peer().ledgerKeys();
    if (result.bundle() == null
        || result.evidence() == null
        || result.salt() == null
        || !result.verdict().matches(APPROVED + "[0-9a-f]{40}")
        || keys.isEmpty()) {
      throw refusal(
          "result-incomplete",
          "A change counts only with its commit, its bundle and its evidence.");
    }
    CommitId commit = new CommitId(result.verdict().substring(APPROVED.length()));
    PeerEvidence evidence =
        PeerEvidence.check(
            result.evidence().getBytes(UTF_8),
            keys,
            new PeerEvidence.Asked(asked.id(), brief.text()),
            decoded(result.salt()),
            commit);
    requireNew(tx, team, commit);
    return new Proved(
        asked,
        decisions.policy(tx, team).repository(brief.repository()),
        OwnBriefs.commit(brief.base()),
        evidence,
        result.bundle());
  }

  private GitBundles.Checked open(TeamId team, Proved proved, @Nullable Tally tally) {
    try (Clone git = repositories.open(team, proved.repository())) {
      Handover.requireBase(git, proved.repository(), proved.base());
      GitBundles.Checked change =
          GitBundles.check(git, decoded(proved.bundle()), proved.base(), tally);
      if (!change.commit().equals(proved.evidence().given().commit())) {
        throw refusal(
            "evidence-other-commit",
            "The peer's evidence is about another commit than the one in its bundle.");
      }
      return change;
    }
  }

  private void requireNew(Tx tx, TeamId team, CommitId commit) {
    Optional<String> earlier = tasks.given(tx, team, commit);
    if (earlier.isPresent()) {
      throw Refusal.refused(
          "result-applied",
          "This change has already become the task %s.".formatted(earlier.get()),
          "Decline this copy.");
    }
  }

  private static byte[] decoded(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw refusal("result-incomplete", "A part of the result is not base64.");
    }
  }

  private static Refusal refusal(String code, String reason) {
    return Refusal.refused(code, reason, "Decline the result, and tell the peer.");
  }
}
