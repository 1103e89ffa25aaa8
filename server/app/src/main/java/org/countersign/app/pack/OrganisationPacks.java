package org.countersign.app.pack;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.Roles;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Authority;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.pack.PackBase;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.team.ExtensionFile;
import org.countersign.core.team.PackExtension;
import org.jspecify.annotations.Nullable;

/**
 * An organisation's extension of the pack. What loosens it needs a second admin, if there is one.
 */
@Service
public final class OrganisationPacks {
  private static final Logger LOG = Logger.getLogger(OrganisationPacks.class.getName());

  private final Database database;
  private final Decisions decisions;

  @Inject
  OrganisationPacks(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  /** Without an author, it is the release that asks. */
  private record Proposal(PackBase base, @Nullable String author) {
    String digest() {
      return Sha256.hex(Json.write(base));
    }
  }

  public OrganisationPack get(Caller caller) {
    return database.call(caller.organisation(), tx -> view(tx, caller));
  }

  public PackDifference difference(Caller caller, @Nullable Integer from, @Nullable Integer to) {
    return database.call(
        caller.organisation(),
        tx -> versions(tx, PackLedger.all(tx, decisions.now())).difference(from, to));
  }

  /**
   * Replaces the extension, and any that waits. It holds for tasks that are submitted afterwards.
   */
  public OrganisationPack.Outcome set(Caller caller, OrganisationPack.Order order) {
    return database.call(
        caller.organisation(),
        tx -> {
          PackLedger.Row newest = lock(tx, caller);
          PackBase old = newest.base();
          Proposal asked =
              new Proposal(
                  old.with(ExtensionFile.parse(order.text(), "the extension")), caller.actor());
          if (order.replaces() != null && order.replaces() != newest.number()) {
            throw Refusal.refused(
                "changed-meanwhile",
                "Somebody has changed the pack meanwhile, so nothing was saved.",
                "Look at the difference again.");
          }
          boolean widens = old.extension().isWidenedBy(asked.base().extension());
          boolean waits = widens && objection(tx, caller, asked).isPresent();
          boolean acts = !Boolean.TRUE.equals(order.dryRun()) && !asked.base().equals(old);
          if (acts) {
            tx.update("delete from pack_proposal");
          }
          if (acts && waits) {
            tx.update(
                "insert into pack_proposal (extension, actor) values (?, ?)",
                Json.write(asked.base().extension()),
                caller.actor());
          } else if (acts) {
            enact(
                tx, newest, asked.base(), caller.actor(), widens ? eyes(caller, asked) : Map.of());
          }
          return new OrganisationPack.Outcome(
              between(old, asked.base()), widens, waits ? asked.digest() : null);
        });
  }

  public OrganisationPack approve(Caller caller, String digest) {
    return database.call(
        caller.organisation(),
        tx -> {
          PackLedger.Row newest = lock(tx, caller);
          Proposal proposal = find(waiting(tx, newest.base()), digest);
          objection(tx, caller, proposal)
              .ifPresent(refusal -> {
                throw refusal;
              });
          if (proposal.author() != null) {
            tx.update("delete from pack_proposal");
          }
          enact(tx, newest, proposal.base(), caller.actor(), eyes(caller, proposal));
          return view(tx, caller);
        });
  }

  /** Only an admin's. A release's tools stay on offer. */
  public OrganisationPack decline(Caller caller, String digest) {
    return database.call(
        caller.organisation(),
        tx -> {
          find(proposed(tx, lock(tx, caller).base()), digest);
          tx.update("delete from pack_proposal");
          return view(tx, caller);
        });
  }

  /** At each start: a release with another pack becomes a version in every organisation. */
  public void followRelease() {
    for (UUID organisation : database.organisations()) {
      try {
        follow(organisation, PackLedger.RELEASE);
      } catch (Refusal stopped) {
        LOG.warning("The pack's update is recorded at a later start. " + stopped.getMessage());
      }
    }
  }

  void follow(UUID organisation, PackBase release) {
    database.run(
        organisation,
        tx -> {
          Access.lockTeams(tx);
          PackLedger.Row newest = PackLedger.newest(tx, decisions.now());
          PackBase updated = newest.base().updatedTo(release);
          if (!updated.equals(newest.base())) {
            enact(tx, newest, updated, Authority.SERVER, Map.of());
          }
        });
  }

  private PackLedger.Row lock(Tx tx, Caller caller) {
    Roles.requireAdmin(tx, caller);
    Access.lockTeams(tx);
    return PackLedger.newest(tx, decisions.now());
  }

  private void enact(
      Tx tx, PackLedger.Row last, PackBase base, String actor, Map<String, String> data) {
    PackLedger.Row row =
        PackLedger.insert(tx, new PackLedger.Row(last.number() + 1, base, actor, decisions.now()));
    decisions.lockAll(tx, Access.all(tx)).forEach(team -> PackLedger.append(team, row, data));
  }

  private static Map<String, String> eyes(Caller approver, Proposal proposal) {
    return Map.of(
        "asked_by",
        Objects.requireNonNullElse(proposal.author(), Authority.SERVER),
        "four_eyes",
        approver.actor().equals(proposal.author()) ? "no-other-approver" : "kept");
  }

  private static Optional<Refusal> objection(Tx tx, Caller caller, Proposal proposal) {
    TokenLimits limits = caller.limits();
    if (!caller.may(Scope.APPROVE) || (limits != null && limits.service())) {
      return Optional.of(
          new Refusal(
              Refusal.Kind.FORBIDDEN,
              "person-needed",
              "Only a person approves a change of the pack.",
              "Do it in the console, or with a token of your own."));
    }
    return caller.actor().equals(proposal.author()) && Roles.hasOtherAdmin(tx, caller.person())
        ? Optional.of(
            Refusal.refused(
                "four-eyes",
                "You have asked for this change yourself.",
                "Have another admin of the organisation approve it."))
        : Optional.empty();
  }

  private static Proposal find(Stream<Proposal> waiting, String digest) {
    return waiting
        .filter(each -> each.digest().equals(digest.strip()))
        .findFirst()
        .orElseThrow(() ->
            Refusal.refused(
                "request-stale",
                "No change of the pack with this digest waits.",
                "Look at the difference again."));
  }

  private static Stream<Proposal> proposed(Tx tx, PackBase base) {
    return tx
        .first(
            "select extension, actor from pack_proposal",
            row ->
                new Proposal(
                    base.with(Json.read(row.getString(1), PackExtension.class)), row.getString(2)))
        .stream();
  }

  private static Stream<Proposal> waiting(Tx tx, PackBase base) {
    PackBase wider = base.accepting(PackLedger.RELEASE);
    return wider.equals(base.updatedTo(PackLedger.RELEASE))
        ? proposed(tx, base)
        : Stream.concat(proposed(tx, base), Stream.of(new Proposal(wider, null)));
  }

  private OrganisationPack view(Tx tx, Caller caller) {
    List<PackLedger.Row> rows = PackLedger.all(tx, decisions.now());
    PackBase base = rows.getLast().base();
    boolean admin = Roles.has(tx, caller, OrganisationRole.ADMIN);
    return new OrganisationPack(
        ExtensionFile.text(base.extension()),
        versions(tx, rows).history(),
        waiting(tx, base)
            .map(each ->
                new OrganisationPack.Waiting(
                    each.digest(),
                    each.author() == null ? null : People.nameOf(tx, each.author()),
                    admin && objection(tx, caller, each).isEmpty(),
                    between(base, each.base())))
            .toList());
  }

  private static Versions versions(Tx tx, List<PackLedger.Row> rows) {
    Versions versions = new Versions();
    rows.forEach(row ->
        versions.add(
            Versions.State.of(row.base()), People.nameOf(tx, row.actor()), row.at(), null));
    return versions;
  }

  private static PackDifference between(PackBase old, PackBase now) {
    return Versions.State.of(now).since(Versions.State.of(old));
  }
}
