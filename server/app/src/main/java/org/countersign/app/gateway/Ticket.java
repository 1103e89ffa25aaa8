package org.countersign.app.gateway;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.app.budget.Purse;
import org.countersign.app.guard.GuardTerms;
import org.countersign.app.guard.RunGuard;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Permits;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.countersign.gateway.ConnectorAccess;
import org.countersign.gateway.Guard;
import org.countersign.gateway.ModelAccess;
import org.countersign.gateway.RunAccess;
import org.jspecify.annotations.Nullable;

/**
 * All that a gateway has to know of one run. It holds the keys of its provider and connectors.
 *
 * @param bot none for setup and gate
 * @param guard none in a ticket of an earlier release
 * @param order the digest of what the run was told to do, by which a later job knows it as its own
 */
public record Ticket(
    TeamId team,
    UUID owner,
    UUID run,
    List<String> network,
    Permits permits,
    @Nullable Long upload,
    @Nullable ModelAccess model,
    TeamSpec policy,
    @Nullable BotSpec bot,
    String order,
    @Nullable GuardTerms guard,
    List<ConnectorAccess.OfRun> connectors) {
  public Ticket {
    connectors = connectors == null ? List.of() : List.copyOf(connectors);
  }

  /** Knows the keys that this ticket holds. */
  SecretMask mask() {
    return new SecretMask(
        Stream.concat(
                Stream.ofNullable(model).flatMap(access -> Stream.ofNullable(access.key())),
                connectors.stream().flatMap(access -> Stream.ofNullable(access.way().key())))
            .map(key -> Map.entry("key", key))
            .toList());
  }

  /** For a door of a run that has already sent that much. */
  public RunAccess access(long sent) {
    return new RunAccess(
            EgressRules.of(network, permits),
            model,
            upload == null ? null : Math.max(0, upload - sent))
        .withConnectors(connectors);
  }

  /** The same with the run's tool servers. {@code goesOn} is as for the purse. */
  public RunAccess access(long sent, Database database, WrappingKeys keys, Predicate<Tx> goesOn) {
    return isLeads()
        ? access(sent)
            .withTools(
                Map.of(
                    LeadLine.NAME,
                    new LeadLine(
                        new LeadCalls(database, keys, team.organisation(), owner), goesOn)))
        : access(sent);
  }

  private boolean isLeads() {
    return bot != null && bot.role() == Role.LEAD;
  }

  /** {@code goesOn} must keep the run from ending until its transaction has. */
  public @Nullable Purse purse(Database database, Clock clock, Predicate<Tx> goesOn) {
    return bot == null
        ? null
        : new Purse(database, clock, new Purse.Run(team, owner, run, goesOn), policy, bot);
  }

  /** {@code goesOn} is as for the purse. */
  public Guard guard(
      Database database, WrappingKeys keys, Clock clock, SecretMask mask, Predicate<Tx> goesOn) {
    if (isLeads()) {
      return LeadLine.GUARD;
    }
    return new RunGuard(
        database,
        keys,
        clock,
        new RunGuard.Run(team.organisation(), run, mask, goesOn),
        policy.deniedCommands(),
        Objects.requireNonNullElse(guard, GuardTerms.NONE));
  }

  @Override
  public String toString() {
    return run.toString();
  }
}
