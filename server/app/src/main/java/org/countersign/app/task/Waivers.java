package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Terms;
import org.countersign.core.brief.PathRules;
import org.countersign.core.request.Expiry;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.Unmet;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** Turns a form, and the refusal at which its task stopped, into a request for a waiver. */
@Service
public final class Waivers {
  private final Database database;
  private final Decisions decisions;
  private final Requests requests;

  @Inject
  Waivers(Database database, Decisions decisions, Requests requests) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
  }

  public RequestView request(Caller caller, String teamName, WaiverForm form) {
    String ticket =
        Words.required(
            form.ticket(), "ticket", 500, "Name the ticket or record that asks for this waiver.");
    Map<String, String> texts = Requests.grounds(form.reason(), ticket);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = form.task() == null ? null : Task.find(tx, team.id(), form.task());
          return requests.view(
              team, caller, requests.ask(team, caller, terms(team, task, form), texts));
        });
  }

  private Terms.Waiver terms(LockedTeam team, @Nullable Task task, WaiverForm form) {
    Optional<Unmet> unmet =
        Optional.ofNullable(task)
            .flatMap(stopped -> stopped.row().progress().waivable())
            .filter(last -> form.check() == null || form.check() == last.check());
    Check check =
        Optional.ofNullable(form.check())
            .or(() -> unmet.map(Unmet::check))
            .orElseThrow(() ->
                Refusal.badInput(
                    "terms-invalid",
                    task == null
                        ? "A waiver names one check."
                        : task.row().name()
                            + " has not stopped at a refusal that a waiver can lift.",
                    "Name the check: paths, gate-command, review, advisory, cooldown or threat-snapshot."));
    // Rework makes new commits, which need the same paths, but must meet the other checks anew.
    boolean paths = check == Check.PATHS;
    return new Terms.Waiver(
        check,
        task == null ? team.policy().repository(form.repository()).name() : task.row().repository(),
        task == null ? null : task.row().name(),
        form.commit() != null
            ? commit(task, form.commit())
            : unmet.filter(_ -> !paths).map(Unmet::commit).orElse(null),
        form.paths() == null || form.paths().isEmpty()
            ? unmet.map(Unmet::globs).orElse(List.of())
            : PathRules.typed(form.paths()).patterns(),
        Expiry.parse(Objects.requireNonNullElse(form.expires(), "7d"), decisions.now()),
        Objects.requireNonNullElse(form.maxUses(), paths && task != null ? Unmet.ROUNDS : 1));
  }

  private static CommitId commit(@Nullable Task task, String typed) {
    CommitId head = task == null ? null : task.row().progress().head();
    if (head == null || !head.isNamedBy(typed)) {
      throw Refusal.badInput(
          "terms-invalid",
          "%s is not the head of the waiver's task.".formatted(Printable.quoted(typed)),
          "Name the task and its head, or leave the commit out.");
    }
    return head;
  }
}
