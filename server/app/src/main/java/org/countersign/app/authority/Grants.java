package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Terms;
import org.countersign.core.brief.PathRules;
import org.countersign.core.request.Expiry;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.RequestList;
import org.countersign.core.request.RequestView;
import org.countersign.core.text.Printable;

/** Leave for one team's bots to reach into another's repository. It is in the owner's ledger. */
@Service
public final class Grants {
  private final Database database;
  private final Decisions decisions;
  private final Requests requests;

  @Inject
  Grants(Database database, Decisions decisions, Requests requests) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
  }

  /** Somebody on the owner's roster asks, and one of the owner's approvers decides. */
  public RequestView request(Caller caller, String ownerName, GrantForm form) {
    Map<String, String> texts = Requests.grounds(form.reason(), form.ticket());
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam owner = decisions.lock(tx, caller, ownerName);
          TeamId holder =
              Access.find(tx, form.holder().strip())
                  .filter(team -> !team.equals(owner.id()))
                  .orElseThrow(() ->
                      Refusal.notFound(
                          "team-unknown",
                          "The organisation has no other team named %s."
                              .formatted(Printable.quoted(form.holder())),
                          "Ask its people for the name in their team file."));
          Terms.Grant terms =
              new Terms.Grant(
                  holder.team(),
                  Access.row(tx, holder).name(),
                  owner.policy().repository(form.repository()).name(),
                  Objects.requireNonNullElse(form.write(), false),
                  PathRules.typed(form.paths()).patterns(),
                  Expiry.parse(Objects.requireNonNullElse(form.expires(), "7d"), decisions.now()),
                  Objects.requireNonNullElse(form.maxUses(), 1));
          return requests.view(owner, caller, requests.ask(owner, caller, terms, texts));
        });
  }

  /** Those that other teams have issued to this one. */
  public RequestList held(Caller caller, String holderName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId holder = Access.team(tx, caller, holderName);
          List<RequestView> held = new ArrayList<>();
          for (TeamId owner : Projections.owners(tx, holder)) {
            RequestViews views = requests.views(tx, owner, caller);
            issued(views.standing(), holder).forEach(grant -> held.add(views.of(grant)));
          }
          held.sort(Comparator.comparing((RequestView view) -> view.requested().at()).reversed());
          return new RequestList(held);
        });
  }

  /** The owner's approved grants to this holder, newest first. */
  public static List<Request> issued(Standing owner, TeamId holder) {
    return owner.requests().reversed().stream()
        .filter(request ->
            request.terms() instanceof Terms.Grant grant
                && grant.holder().equals(holder.team())
                && request.approval().isPresent())
        .toList();
  }
}
