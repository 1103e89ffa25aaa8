package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.goal.Goals;
import org.countersign.app.issue.Issues;
import org.countersign.app.memory.Proposals;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.post.Post;
import org.countersign.app.quarantine.WaitingEnvelopes;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.app.witness.ForkAlarms;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.request.InboxItem;
import org.countersign.core.request.RequestView;

/** All that waits for one person, in all their teams. */
@Service
public final class Inbox {
  /** Oldest first. {@code problems} names each team whose ledger cannot be read, and why. */
  public record Waiting(List<InboxItem> items, List<String> problems) {}

  private final Database database;
  private final Requests requests;
  private final Goals goals;
  private final ForkAlarms forks;
  private final Schedules schedules;
  private final Post post;

  @Inject
  Inbox(
      Database database,
      Goals goals,
      ForkAlarms forks,
      Post post,
      Requests requests,
      Schedules schedules) {
    this.database = database;
    this.requests = requests;
    this.schedules = schedules;
    this.post = post;
    this.goals = goals;
    this.forks = forks;
  }

  public Waiting of(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> {
          List<InboxItem> items = new ArrayList<>();
          List<String> problems = new ArrayList<>();
          for (TeamId team : Access.readable(tx, caller)) {
            try {
              addTeam(items, tx, team, caller);
            } catch (Refusal broken) {
              problems.add(Access.row(tx, team).name() + ": " + broken.getMessage());
            }
          }
          items.sort(Comparator.comparing(InboxItem::since));
          return new Waiting(items, problems);
        });
  }

  /** What waits for them in one team. It asks for no right to read it. */
  public List<InboxItem> in(Tx tx, TeamId team, Caller person) {
    List<InboxItem> items = new ArrayList<>();
    addTeam(items, tx, team, person);
    return items;
  }

  private void addTeam(List<InboxItem> items, Tx tx, TeamId team, Caller caller) {
    String name = Access.row(tx, team).name();
    RequestViews views = requests.views(tx, team, caller);
    items.addAll(Tasks.waiting(tx, team, name, views.standing(), caller.actor(), views.now()));
    DecisionViews.addTo(items, tx, team, views.standing(), caller);
    items.addAll(HeldCalls.inbox(tx, team, name, views.standing(), caller.actor()));
    items.addAll(goals.waiting(tx, team, name, caller));
    items.addAll(Proposals.inbox(tx, team, name, views.standing(), caller));
    items.addAll(
        WaitingEnvelopes.inbox(tx, team, name, views.standing(), caller.actor(), views.now()));
    items.addAll(Issues.inbox(tx, team, name, views.standing(), caller));
    items.addAll(post.inbox(tx, team, name, views.standing(), caller));
    items.addAll(forks.inbox(tx, team, name, views.standing(), caller.actor()));
    addRequests(items, name, views);
    items.addAll(schedules.inbox(tx, team, name, caller.person()));
    addHalts(items, name, views, Roles.has(tx, caller, OrganisationRole.ADMIN));
  }

  private static void addRequests(List<InboxItem> items, String team, RequestViews views) {
    for (Request request : views.standing().requests()) {
      Request.State state = request.state(views.now());
      if (state != Request.State.PENDING && state != Request.State.CONDITIONAL) {
        continue;
      }
      // Also one that can only be declined, because it is stale or the team is at its cap.
      List<RequestView.Action> actions = views.actions(request);
      boolean verify = actions.contains(RequestView.Action.VERIFY);
      if (verify
          || actions.contains(RequestView.Action.APPROVE)
          || actions.contains(RequestView.Action.DECLINE)) {
        items.add(
            new InboxItem(
                verify ? InboxItem.Need.VERIFY_CONDITION : InboxItem.Need.DECIDE_REQUEST,
                team,
                request.id(),
                views.summary(request),
                request.asked().time()));
      }
    }
  }

  /** The scanner's halt is settled on its task, and one notice of it is enough. */
  private static boolean settles(InboxItem item, String team, Halt halt) {
    return halt.raised().actor().equals(Authority.SERVER)
        && item.need() == InboxItem.Need.UNBLOCK_TASK
        && item.team().equals(team)
        && item.id().equals(halt.target());
  }

  private static void addHalts(
      List<InboxItem> items, String team, RequestViews views, boolean admin) {
    for (Halt halt : views.standing().openHalts()) {
      if (Authority.decide(
                  views.standing(),
                  views.viewer(),
                  new Act.RetractHalt(halt.id(), admin),
                  views.now())
              .isEmpty()
          && items.stream()
              .noneMatch(item -> item.id().equals(halt.id()) || settles(item, team, halt))) {
        items.add(
            new InboxItem(
                InboxItem.Need.RETRACT_HALT,
                team,
                halt.id(),
                "The %s: %s".formatted(halt.label(), views.deeds().text(halt.raised(), "reason")),
                halt.raised().time()));
      }
    }
  }
}
