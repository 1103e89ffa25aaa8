package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.redteam.RedTeam;
import org.countersign.core.lead.DraftView;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamView;
import org.countersign.core.redteam.RedTeamView.Acceptance;
import org.countersign.core.redteam.RedTeamView.FindingDraft;
import org.countersign.core.redteam.RedTeamView.TimetableForm;

/** The installation's test of its own controls, for operators. */
@Service
@Path("redteam")
@Produces(MediaType.APPLICATION_JSON)
public final class RedTeamResource {
  private final RedTeam redTeam;

  @Inject
  RedTeamResource(RedTeam redTeam) {
    this.redTeam = redTeam;
  }

  @GET
  @Summary("The red team's last runs, its baseline and its schedule.")
  public RedTeamView getRedTeam(@Context SecurityContext context) {
    return redTeam.overview(caller(context));
  }

  @POST
  @Path("runs")
  @Summary("Starts a run of all probes, unless one is under way. Ask for it until it has ended.")
  public RedTeamRun startRedTeamRun(@Context SecurityContext context) {
    return redTeam.start(caller(context));
  }

  @GET
  @Path("runs/{id}")
  @Summary("One run, with the probes that have ended.")
  public RedTeamRun getRedTeamRun(@Context SecurityContext context, @PathParam("id") UUID id) {
    return redTeam.get(caller(context), id);
  }

  @POST
  @Path("runs/{id}/accept")
  @Summary("Accepts one finding into the baseline, by an entry in the ledger.")
  public RedTeamView acceptRedTeamFinding(
      @Context SecurityContext context, @PathParam("id") UUID id, Acceptance body) {
    return redTeam.accept(caller(context), id, body);
  }

  @POST
  @Path("runs/{id}/draft")
  @Summary("Makes a draft brief of one finding.")
  public DraftView draftRedTeamFinding(
      @Context SecurityContext context, @PathParam("id") UUID id, FindingDraft body) {
    return redTeam.draft(caller(context), id, body);
  }

  @POST
  @Path("schedule")
  @Summary("Has the red team run by itself. Such a run only reports.")
  public RedTeamView scheduleRedTeam(@Context SecurityContext context, TimetableForm body) {
    return redTeam.schedule(caller(context), body);
  }

  @POST
  @Path("schedule/remove")
  @Summary("Ends the red team's schedule.")
  public RedTeamView unscheduleRedTeam(@Context SecurityContext context) {
    return redTeam.unschedule(caller(context));
  }
}
