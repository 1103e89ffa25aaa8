package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.task.Tasks;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.Expiry;
import org.countersign.core.request.RequestView;
import org.countersign.core.text.Words;

/** Leave for one exact act. Tools outside the server spend one here before they act. */
@Service
public final class Clearances {
  private final Database database;
  private final Decisions decisions;
  private final Requests requests;

  @Inject
  Clearances(Database database, Decisions decisions, Requests requests) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
  }

  public RequestView request(Caller caller, String teamName, ClearanceForm form) {
    Map<String, String> texts = Requests.grounds(form.reason(), form.ticket());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Instant expiry =
              Expiry.parse(Objects.requireNonNullElse(form.expires(), "1d"), decisions.now());
          return requests.view(
              team, caller, requests.ask(team, caller, terms(team, form, expiry), texts));
        });
  }

  /** Spends it, if it names exactly this act. The act itself is the caller's to do. */
  public RequestView use(
      Caller caller, String teamName, String id, Effect act, String target, String digest) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          OrganisationHalts.inherit(team);
          String name = Words.optional(target, "target", 200);
          // The target may be the name of a task or of a repository.
          Subject subject = new Subject(name, name, List.of());
          team.require(caller.actor(), new Act.Proceed(subject));
          Request clearance = Requests.find(tx, team.id(), team.standing(), id);
          team.record(
              caller.actor(),
              new Act.UseClearance(clearance.id(), act, name, hex(digest), subject));
          return requests.view(team, caller, clearance.id());
        });
  }

  /**
   * The use of a clearance for this act that would get leave. If there is none, it is the newest
   * that names the act, so that the refusal says what is wrong with it.
   */
  public static Optional<Act.UseClearance> best(
      Standing standing,
      Predicate<Act> allowed,
      Effect act,
      String target,
      String digest,
      Subject subject) {
    List<Act.UseClearance> named =
        standing.requests().reversed().stream()
            .filter(request ->
                request.terms() instanceof Terms.Clearance terms
                    && terms.act() == act
                    && terms.target().equals(target)
                    && terms.digest().equals(digest))
            .map(request -> new Act.UseClearance(request.id(), act, target, digest, subject))
            .toList();
    return named.stream().filter(allowed).findFirst().or(() -> named.stream().findFirst());
  }

  private static Terms.Clearance terms(LockedTeam team, ClearanceForm form, Instant expiry) {
    String task = form.task();
    if (task != null && form.act() == null && form.target() == null && form.digest() == null) {
      return new Terms.Clearance(
          Effect.MERGE,
          Tasks.nameOf(team.tx(), team.id(), task),
          Tasks.headOf(team.tx(), team.id(), task).hex(),
          expiry);
    }
    if (task != null || form.act() == null || form.target() == null || form.digest() == null) {
      throw Refusal.badInput(
          "terms-invalid",
          "A clearance names one act, its target and its digest.",
          "Give all three, or only a task for the merge of its head.");
    }
    return new Terms.Clearance(form.act(), form.target().strip(), hex(form.digest()), expiry);
  }

  private static String hex(String typed) {
    // As sha256sum prints it, a file's name follows.
    return typed
        .strip()
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^sha(256|512):", "")
        .replaceFirst("(?s)\\s.*", "");
  }
}
