package org.countersign.app.sandbox;

import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.SandboxesView;
import org.countersign.core.sandbox.StorageView;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** Shows a team's sandboxes, and lists and clears its kept storage. */
@Service
public final class TeamSandboxes {
  private static final String CHAIN = "storage";

  private final Database database;
  private final Decisions decisions;
  private final OrganisationCeilings ceilings;
  private final KeptFolders folders;

  @Inject
  TeamSandboxes(
      Database database, Decisions decisions, OrganisationCeilings ceilings, KeptFolders folders) {
    this.database = database;
    this.decisions = decisions;
    this.ceilings = ceilings;
    this.folders = folders;
  }

  public SandboxesView get(Caller caller, String teamName) {
    Ceiling organisation = ceilings.get(caller);
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          TeamSpec policy = decisions.policy(tx, team);
          Ceilings over = ceilings.over(tx, team);
          return new SandboxesView(
              organisation,
              Objects.requireNonNullElse(policy.ceiling(), Ceiling.NONE),
              policy.bots().stream().map(bot -> view(policy, bot, over)).toList());
        });
  }

  public StorageView.Listing storage(Caller caller, String teamName) {
    return new StorageView.Listing(
        database.call(
            caller.organisation(),
            tx ->
                kept(tx, Access.team(tx, caller, teamName)).values().stream()
                    .sorted(
                        Comparator.comparing(StorageView::name)
                            .thenComparing(StorageView::belonging))
                    .toList()));
  }

  /** Returns what was cleared. */
  public StorageView.Listing clear(Caller caller, String teamName, StorageView.Choice choice) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, teamName);
          LockedTeam team = decisions.lock(tx, id);
          team.require(caller.actor(), new Act.Hold(TeamRole.LEAD));
          Map<KeptFolders.Key, StorageView> chosen = kept(tx, id);
          chosen.values().removeIf(view -> !choice.includes(view));
          if (chosen.isEmpty()) {
            throw Refusal.notFound(
                "storage-unknown",
                "The team keeps no such storage as %s.".formatted(Printable.quoted(choice.name())),
                "See `countersign storage list`. Shared storage is named together with its task.");
          }
          for (StorageView view : chosen.values()) {
            team.ledger()
                .append(
                    CHAIN,
                    "storage-cleared",
                    caller.actor(),
                    Map.of("name", view.name(), "of", view.belonging(), "bytes", view.bytes()));
          }
          folders.clear(tx, id.team(), chosen::containsKey);
          return new StorageView.Listing(List.copyOf(chosen.values()));
        });
  }

  /** Once this commits, drops what the bots of the task shared. */
  public void taskEnded(Tx tx, TeamId team, UUID task) {
    folders.clear(tx, team.team(), key -> task.equals(key.task()));
  }

  /** Also drops what a crash has left of a task that ended. */
  private Map<KeptFolders.Key, StorageView> kept(Tx tx, TeamId team) {
    Map<KeptFolders.Key, StorageView> kept = new HashMap<>();
    for (KeptFolders.About about : folders.list(tx, team.team())) {
      KeptFolders.Key key = about.key();
      UUID task = key.task();
      String name =
          task == null
              ? null
              : tx.first(
                      "select 'T-' || number from task where id = ? and state not in ('MERGED', 'CANCELLED')",
                      row -> row.getString(1),
                      task)
                  .orElse(null);
      if (task != null && name == null) {
        taskEnded(tx, team, task);
      } else {
        kept.put(
            key,
            new StorageView(key.name(), key.repository(), name, about.bytes(), about.keptAt()));
      }
    }
    return kept;
  }

  private static SandboxesView.Bot view(TeamSpec policy, BotSpec bot, Ceilings over) {
    List<String> hosts = Stream.concat(bot.network().stream(), policy.network().stream()).toList();
    try {
      return new SandboxesView.Bot(
          bot.name(), over.ofBot(bot.sandboxOrDefault(), hosts, bot.webSearch()), null);
    } catch (Refusal refusal) {
      return new SandboxesView.Bot(bot.name(), null, refusal.getMessage());
    }
  }
}
