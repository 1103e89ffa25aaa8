package org.countersign.app.chat;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.jobs.Failures;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.lead.Asker;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.run.LeadRuns;
import org.countersign.app.run.LeadRuns.Outcome;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.authority.Authority;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.LeadPrompt;
import org.countersign.core.chat.Turn;
import org.countersign.core.harness.LeadTranscript;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.pack.Pack;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** Carries a turn out, once: one that a server has begun and lost is ended, and not begun again. */
@Service
public final class LeadJobs {
  static final String ASKED = "lead-asked";

  private static final int MOST_EARLIER = 40;

  private record Claim(Lease lease, TeamSpec policy, Pack pack, TurnRow turn, List<Turn> earlier) {}

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final LeadRuns runs;
  private final Attendant.Attendants attendants;
  private final Secrets secrets;
  private final Endings endings;
  private final Cards cards;
  private final Failures failures;
  private final TeamPacks packs;

  @Inject
  LeadJobs(
      Database database,
      Decisions decisions,
      Ledger ledger,
      LeadRuns runs,
      Attendant.Attendants attendants,
      Secrets secrets,
      Endings endings,
      Cards cards,
      Failures failures,
      TeamPacks packs) {
    this.packs = packs;
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.runs = runs;
    this.attendants = attendants;
    this.secrets = secrets;
    this.endings = endings;
    this.cards = cards;
    this.failures = failures;
  }

  public void perform(Job job) {
    UUID organisation = job.team().organisation();
    database
        .call(organisation, tx -> claim(tx, job))
        .ifPresent(claim -> {
          Outcome outcome =
              failures.attempt(
                  () -> run(claim),
                  refusal -> new Outcome(Turn.State.FAILED, refusal.getMessage()));
          database.run(
              organisation,
              tx -> {
                LockedTeam team = decisions.lock(tx, job.team());
                claim.lease().require(tx);
                endings.end(team, job.owner(), Authority.SERVER, outcome.state(), outcome.reason());
              });
        });
  }

  private Optional<Claim> claim(Tx tx, Job job) {
    LockedTeam team = decisions.lock(tx, job.team());
    OrganisationHalts.catchUp(team);
    endings.stopHalted(team);
    TurnRow turn = TurnRow.of(tx, job.owner());
    if (turn.view().endedAt() != null) {
      return Optional.empty();
    }
    String objection = objection(tx, job.team(), turn);
    if (objection != null) {
      endings.end(team, turn.id(), Authority.SERVER, Turn.State.FAILED, objection);
      return Optional.empty();
    }
    tx.update("update chat_turn set state = 'RUNNING' where id = ?", turn.id());
    return Optional.of(
        new Claim(
            Lease.take(tx, job.team(), turn.id(), turn.chain()),
            team.policy(),
            packs.of(tx, job.team(), team.policy()),
            turn,
            earlier(tx, turn)));
  }

  /** The lead acts for whoever the row names, so the row must be what the ledger has signed. */
  private @Nullable String objection(Tx tx, TeamId team, TurnRow turn) {
    List<RecordedEntry> chain = ledger.chain(tx, team, turn.chain());
    if (chain.isEmpty()
        || turn.view().erased()
        || !chain.getFirst().data().path("digest").asString("").equals(turn.askedDigest())) {
      return "The stored message is not the one on the ledger.";
    }
    return chain.size() > 1 ? "The server stopped or failed during this run." : null;
  }

  /** Without what was said while the lead had a provider for a higher data class. */
  private static List<Turn> earlier(Tx tx, TurnRow turn) {
    return TurnRow.where(
            tx,
            "conversation_id = ? and person_id = ? and id <> ? and salt is not null order by position desc limit ?",
            turn.view().conversation(),
            turn.caller().person(),
            turn.id(),
            MOST_EARLIER)
        .reversed()
        .stream()
        .filter(each -> !each.data().isAbove(turn.data()))
        .map(TurnRow::view)
        .toList();
  }

  private Outcome run(Claim claim) {
    TeamSpec policy = claim.policy();
    TurnRow row = claim.turn();
    Turn turn = row.view();
    Cast cast = LeadCasting.of(policy);
    if (!cast.bot().name().equals(turn.bot()) || LeadCasting.receives(policy, cast) != row.data()) {
      return new Outcome(
          Turn.State.FAILED, "The team's lead was changed while your message waited.");
    }
    List<Card> shown =
        cards.of(
            row.caller(),
            policy.name(),
            Stream.concat(claim.earlier().stream(), Stream.of(turn)).toList());
    String prompt =
        new LeadPrompt(policy, row.data(), claim.earlier(), shown, turn.message(), turn.askedAt())
            .whole(claim.pack());
    Asker asker =
        Asker.lead(
            row.caller(),
            policy.name(),
            new Asker.Bot(turn.bot(), row.data(), turn.conversation()));
    SecretMask mask = secrets.mask(row.team());
    LeadTranscript transcript = new LeadTranscript(cast.bot().harness());
    try (Attendant _ = attendants.start(claim.lease(), row, asker, mask, transcript)) {
      Outcome outcome =
          runs.run(
              new LeadRuns.Order(claim.lease(), policy, cast, row.data(), turn.message(), prompt),
              transcript);
      return new Outcome(outcome.state(), ScreenedText.of(mask.in(outcome.reason())).text());
    }
  }
}
