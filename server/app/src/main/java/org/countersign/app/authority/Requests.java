package org.countersign.app.authority;

import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Eyes;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Statements;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RequestList;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** The one way by which a rule is relaxed: somebody asks, and an approver says yes. */
@Service
public final class Requests {
  static final int LONGEST_TEXT = 4000;
  private static final int LONGEST_SIGNATURE = 8000;

  private final Database database;
  private final Decisions decisions;
  private final Event<Decided> decided;

  @Inject
  Requests(Database database, Decisions decisions, Event<Decided> decided) {
    this.database = database;
    this.decisions = decisions;
    this.decided = decided;
  }

  /** Newest first. {@code open} leaves out those of which nothing more can come. */
  public RequestList list(
      Caller caller, String teamName, Terms.@Nullable Kind kind, boolean open, int limit) {
    return list(caller, teamName, kind, open, "", limit);
  }

  public RequestList list(
      Caller caller,
      String teamName,
      Terms.@Nullable Kind kind,
      boolean open,
      String after,
      int limit) {
    return page(
        caller, teamName, terms -> kind == null || terms.kind() == kind, open, after, limit);
  }

  /** Like {@link #list}, for the requests whose terms fit. */
  public RequestList matching(
      Caller caller, String teamName, Predicate<Terms> fits, boolean open, int limit) {
    return page(caller, teamName, fits, open, "", limit);
  }

  private RequestList page(
      Caller caller,
      String teamName,
      Predicate<Terms> fits,
      boolean open,
      String after,
      int limit) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          RequestViews views = views(tx, team, caller);
          Instant now = decisions.now();
          Predicate<Request> wanted =
              request ->
                  fits.test(request.terms())
                      && (!open
                          || request.state(now) == Request.State.PENDING
                          || request.state(now).isOpenRelaxation());
          Slice<Request> page =
              Slice.of(views.standing().requests().reversed(), Request::id, wanted, after, limit);
          return new RequestList(page.items().stream().map(views::of).toList(), page.next());
        });
  }

  public RequestView get(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          RequestViews views = views(tx, team, caller);
          return views.of(find(tx, team, views.standing(), id));
        });
  }

  /** What an approver signs, for an approval with this many conditions. */
  public String statement(Caller caller, String teamName, String id, int conditions) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Standing standing = decisions.standing(tx, team);
          return Statements.of(standing, find(tx, team, standing, id), conditions);
        });
  }

  public RequestView approve(
      Caller caller,
      String teamName,
      String id,
      List<String> conditions,
      @Nullable String signature) {
    Map<String, String> texts = new HashMap<>();
    for (String condition : conditions) {
      texts.put(
          "condition_" + (texts.size() + 1),
          Words.required(condition, "condition", LONGEST_TEXT, "Say what must be verified."));
    }
    return act(
        caller,
        teamName,
        id,
        (team, request) ->
            allow(
                team,
                caller.actor(),
                allowing(
                    team.standing(), request, caller.actor(), texts.size(), signature(signature)),
                texts));
  }

  /** By an approver, or by its requester to withdraw it. */
  public RequestView decline(Caller caller, String teamName, String id, String reason) {
    Map<String, String> texts = reason(reason);
    return act(
        caller,
        teamName,
        id,
        (team, request) -> {
          team.record(caller.actor(), new Act.Decline(request.id()), texts);
          decided.fire(new Decided(team, request));
        });
  }

  public RequestView revoke(Caller caller, String teamName, String id, String reason) {
    Map<String, String> texts = reason(reason);
    return act(
        caller,
        teamName,
        id,
        (team, request) -> team.record(caller.actor(), new Act.Revoke(request.id()), texts));
  }

  public RequestView verifyCondition(
      Caller caller, String teamName, String id, int number, String evidence) {
    String text =
        Words.required(evidence, "evidence", LONGEST_TEXT, "Say how you know, or link to it.");
    return act(
        caller,
        teamName,
        id,
        (team, request) ->
            team.record(
                caller.actor(),
                new Act.VerifyCondition(
                    request.id(), number, eyes(team.standing(), request, caller.actor())),
                Map.of("evidence", text)));
  }

  /** Records the request, and returns its id. */
  public String ask(LockedTeam team, Caller caller, Terms terms, Map<String, String> texts) {
    return ask(team, caller.actor(), terms, texts);
  }

  public String ask(LockedTeam team, String actor, Terms terms, Map<String, String> texts) {
    String id = Ids.fresh(terms.kind().letter());
    team.record(actor, new Act.Ask(id, terms), texts);
    return id;
  }

  /** Asks for a change, unless the caller has asked for the same already. */
  public Changed change(
      LockedTeam team, Caller caller, Terms.Change change, Map<String, String> texts) {
    String id =
        team.standing().requests().stream()
            .filter(request ->
                request.terms().equals(change) && request.requester().equals(caller.actor()))
            .filter(request -> request.state(decisions.now()) == Request.State.PENDING)
            .map(Request::id)
            .findFirst()
            .orElseGet(() -> ask(team, caller, change, texts));
    return approveIfAlone(team, caller, id);
  }

  /** Where one person may approve their own change, asking for it is their yes. */
  public Changed approveIfAlone(LockedTeam team, Caller caller, String id) {
    Standing standing = team.standing();
    Act.Allow allow =
        allowing(standing, standing.request(id).orElseThrow(), caller.actor(), 0, null);
    boolean alone = caller.may(Scope.APPROVE) && team.decide(caller.actor(), allow).isEmpty();
    if (alone) {
      allow(team, caller.actor(), allow, Map.of());
    }
    return new Changed(alone, id);
  }

  public RequestView view(LockedTeam team, Caller caller, String id) {
    RequestViews views = views(team.tx(), team.id(), caller);
    return views.of(views.standing().request(id).orElseThrow());
  }

  /** Whoever explains a leak or a finding is apt to quote it, and a halt must not be refused. */
  public static Map<String, String> reason(String typed) {
    return Map.of(
        "reason",
        ScreenedText.withoutSecrets(
            Words.required(
                typed, "reason", LONGEST_TEXT, "Say why, for whoever reads the ledger later.")));
  }

  /** The texts of a request for an instrument. */
  public static Map<String, String> grounds(String reason, @Nullable String ticket) {
    Map<String, String> texts = new HashMap<>(reason(reason));
    texts.put("ticket", Words.optional(ticket, "ticket", 500));
    return texts;
  }

  public static @Nullable String signature(@Nullable String typed) {
    String signature = Words.optional(typed, "signature", LONGEST_SIGNATURE);
    return signature.isEmpty() ? null : signature;
  }

  /** Refuses an id that the ledger does not have, with the reason. */
  public static Request find(Tx tx, TeamId team, Standing standing, String typed) {
    String id = Ids.asTyped(typed);
    return standing
        .request(id)
        .orElseThrow(
            () -> Projections.explainUnknown(tx, team, id).orElseGet(() -> Request.unknown(id)));
  }

  static Act.Allow allowing(
      Standing standing,
      Request request,
      String approver,
      int conditions,
      @Nullable String signature) {
    return new Act.Allow(request.id(), eyes(standing, request, approver), conditions, signature);
  }

  /** Where one person is not enough, it claims two, and the authority refuses that. */
  static FourEyes eyes(Standing standing, Request request, String actor) {
    return Eyes.on(standing, request, actor).orElse(FourEyes.KEPT);
  }

  RequestViews views(Tx tx, TeamId team, Caller caller) {
    return new RequestViews(
        new Deeds(tx, team), decisions.standing(tx, team), caller.actor(), decisions.now());
  }

  private void allow(LockedTeam team, String approver, Act.Allow allow, Map<String, String> texts) {
    team.record(approver, allow, texts);
    Request request = team.standing().request(allow.id()).orElseThrow();
    if (request.terms() instanceof Terms.Change change) {
      team.record(approver, new Act.Enact(change, request.id()));
    }
    decided.fire(new Decided(team, request));
  }

  private RequestView act(
      Caller caller, String teamName, String id, BiConsumer<LockedTeam, Request> act) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Request request = find(tx, team.id(), team.standing(), id);
          act.accept(team, request);
          return view(team, caller, request.id());
        });
  }
}
