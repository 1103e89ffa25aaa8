package org.countersign.app.team;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.people.Caller;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.render.RenderScope;
import org.countersign.core.render.Renderer;
import org.countersign.core.render.Rendering;
import org.countersign.core.team.TeamSpec;

/** A team as files for people's own agent CLIs, under the policy and the ceilings of now. */
@Service
public final class Renderings {

  private final Database database;
  private final Decisions decisions;
  private final OrganisationCeilings ceilings;
  private final TeamPacks packs;

  @Inject
  Renderings(
      Database database, Decisions decisions, OrganisationCeilings ceilings, TeamPacks packs) {
    this.packs = packs;
    this.database = database;
    this.decisions = decisions;
    this.ceilings = ceilings;
  }

  public Rendering of(Caller caller, String teamName, RenderScope scope) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          TeamSpec policy = decisions.policy(tx, team);
          return Renderer.render(
              packs.of(tx, team, policy), policy, ceilings.over(tx, team), scope);
        });
  }
}
