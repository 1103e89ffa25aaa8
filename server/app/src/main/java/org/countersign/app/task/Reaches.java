package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Grants;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Terms;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Finds, spends and checks the grant behind a brief that says "Repository: TEAM/NAME". */
@Service
final class Reaches {
  private final Decisions decisions;

  @Inject
  Reaches(Decisions decisions) {
    this.decisions = decisions;
  }

  /** Empty for one of the holder's own repositories. Spends nothing. */
  Optional<Reach> choose(Tx tx, TeamId holder, Brief brief) {
    String named = brief.repository();
    if (named == null || !named.contains("/")) {
      return Optional.empty();
    }
    String[] parts = named.split("/", 2);
    TeamId owner = Access.find(tx, parts[0]).orElseThrow(() -> missing(named));
    Standing standing = decisions.standing(tx, owner);
    List<Reach> reaches = new ArrayList<>();
    Refusal newest = null;
    for (Request grant : Grants.issued(standing, holder)) {
      Terms.Grant terms = (Terms.Grant) grant.terms();
      if (terms.repository().equalsIgnoreCase(parts[1])) {
        Reach reach = new Reach(owner, grant.id(), terms.repository());
        Refusal refusal =
            decisions
                .decide(standing, Authority.SERVER, use(reach, holder, "", brief))
                .orElse(null);
        if (refusal == null) {
          // Of several, one that has the brief's Paths.
          boolean fits = PathRules.of(terms.paths()).outside(brief.paths().patterns()).isEmpty();
          reaches.add(fits ? 0 : reaches.size(), reach);
        }
        newest = newest == null ? refusal : newest;
      }
    }
    if (reaches.isEmpty()) {
      throw newest == null ? missing(named) : newest;
    }
    return Optional.of(reaches.getFirst());
  }

  void spend(Tx tx, Reach reach, TeamId holder, String task, Brief brief) {
    decisions.lock(tx, reach.owner()).record(Authority.SERVER, use(reach, holder, task, brief));
  }

  /** The holder's policy, with the owner's repository under the name TEAM/NAME. */
  TeamSpec policy(Tx tx, TeamId holder, @Nullable Reach reach) {
    TeamSpec policy = decisions.policy(tx, holder);
    if (reach == null) {
      return policy;
    }
    TeamSpec owner = decisions.policy(tx, reach.owner());
    RepositorySpec repository = owner.repository(reach.repository());
    return policy
        .withOnly(repository.named(owner.name() + "/" + reach.repository()))
        .withHostClassesOf(owner);
  }

  /** Returns the grant's paths, if it still holds for a task that touches these. */
  PathRules require(Tx tx, Task task, Reach reach, List<String> touched) {
    Standing owner = decisions.standing(tx, reach.owner());
    Refusal refusal =
        decisions
            .decide(
                owner,
                Authority.SERVER,
                new Act.Reach(
                    reach.grant(), task.team().team(), task.row().name(), reach.subject(), touched))
            .orElse(null);
    if (refusal != null) {
      throw refusal.code().equals("halted")
          ? refusal
          : Refusal.refused(
              refusal.code(),
              refusal.reason(),
              "A task keeps its grant. Ask the owner for a new one, and submit the brief again.");
    }
    return PathRules.of(((Terms.Grant) owner.request(reach.grant()).orElseThrow().terms()).paths());
  }

  private static Act.UseGrant use(Reach reach, TeamId holder, String task, Brief brief) {
    return new Act.UseGrant(
        reach.grant(), holder.team(), task, reach.subject(), brief.briefClass().writes());
  }

  private static Refusal missing(String repository) {
    return Refusal.refused(
        "grant-needed",
        "The team holds no grant for %s.".formatted(Printable.quoted(repository)),
        "Ask its owner for one, with `countersign grant request`. `countersign grant held` shows what you hold.");
  }
}
