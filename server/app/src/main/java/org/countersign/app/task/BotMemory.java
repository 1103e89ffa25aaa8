package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.git.Change;
import org.countersign.app.memory.Extracts;
import org.countersign.app.memory.Index;
import org.countersign.app.memory.Proposals;
import org.countersign.app.run.Attempt;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Extract;
import org.countersign.core.memory.PageText;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.BotSpec;
import org.jspecify.annotations.Nullable;

/** Gives a task's bot its extract of the team's memory, and takes what it leaves for that. */
@Service
final class BotMemory {
  private static final int MOST_PROPOSALS = 3;

  private final Database database;
  private final Proposals proposals;

  @Inject
  BotMemory(Database database, Proposals proposals) {
    this.database = database;
    this.proposals = proposals;
  }

  /** Only the brief and its Paths choose the extract, so that no worker steers its judge's. */
  Attempt remind(Task task, String step, Site site, Attempt attempt) {
    // A peer must not choose what of the team's memory can end up in a change that it gets.
    if (task.row().foreign().isPresent()) {
      return attempt;
    }
    BotSpec bot = attempt.cast().bot();
    TaskRow row = task.row();
    boolean seesAll =
        site.granted() == null
            && site.ceilings()
                .paths(bot.sandboxOrDefault())
                .showsAllOf(Ceilings.NONE.paths(BotSandbox.DEFAULT));
    Audience audience =
        Audience.ofRun(
            site.errand().data(), row.repository(), row.name(), bot.role().judges(), seesAll);
    Extract extract =
        database.call(
            task.team().organisation(),
            tx ->
                Extracts.of(
                    new Index(tx, task.team()),
                    new Extracts.Occasion(row.id(), row.turn(), step),
                    Receipts.briefOf(tx, task.team(), row),
                    audience));
    // An earlier bot may have quoted a file that this one may not read.
    Extract told =
        extract.ids().isEmpty()
            ? extract
            : new Extract(extract.ids(), site.git().denied(site.sightOf(bot)).in(extract.text()));
    return new Attempt(
        attempt.cast(), attempt.pack(), attempt.prompt().remembering(told), attempt.asks());
  }

  /** Returns a flag for each proposal that was not kept. */
  List<String> keep(
      Task task, Site site, String bot, WorkerReport report, @Nullable CommitId head) {
    List<String> changed =
        head == null
            ? List.of()
            : site.git().changes(site.base(), head).stream().map(Change::path).toList();
    database.run(
        task.team().organisation(),
        tx -> {
          site.lease().require(tx);
          Receipts.keepFiles(tx, task.row().id(), changed);
        });
    List<String> flags = new ArrayList<>();
    Proposals.Source source =
        new Proposals.Source(task.row().submittedBy(), bot, task.row().name());
    for (String note : report.remember().stream().limit(MOST_PROPOSALS).toList()) {
      try {
        proposals.propose(task.team(), source, PageText.ofNote(note, site.errand().data()));
      } catch (Refusal refusal) {
        flags.add("What the bot proposed to remember was not kept." + " " + refusal.reason());
      }
    }
    return flags;
  }
}
