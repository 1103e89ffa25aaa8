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
import org.countersign.app.Service;
import org.countersign.app.schedule.Schedules;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.ScheduleView;

/** Reminders and recurring briefs. */
@Service
@Path("teams/{team}/schedules")
@Produces(MediaType.APPLICATION_JSON)
public final class ScheduleResource {
  private final Schedules schedules;

  @Inject
  ScheduleResource(Schedules schedules) {
    this.schedules = schedules;
  }

  @GET
  @Summary("The team's reminders and recurring briefs, each with its next times.")
  public ScheduleView.ScheduleList listSchedules(
      @Context SecurityContext context, @PathParam("team") String team) {
    return new ScheduleView.ScheduleList(schedules.list(caller(context), team));
  }

  @POST
  @Summary("Adds a reminder or a recurring brief, in the caller's name.")
  public ScheduleView addSchedule(
      @Context SecurityContext context, @PathParam("team") String team, NewSchedule body) {
    return schedules.add(caller(context), team, body);
  }

  @POST
  @Path("{id}/pause")
  @Summary("Lets its times pass until it is resumed.")
  public ScheduleView pauseSchedule(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return schedules.pause(caller(context), team, id);
  }

  @POST
  @Path("{id}/resume")
  @Summary("Goes on with its next time. Its owner confirms a proposed one in this way.")
  public ScheduleView resumeSchedule(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return schedules.resume(caller(context), team, id);
  }

  @POST
  @Path("{id}/remove")
  @Summary("Ends it for good.")
  public ScheduleView removeSchedule(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return schedules.remove(caller(context), team, id);
  }

  @POST
  @Path("{id}/dismiss")
  @Summary("Takes its last time out of its owner's inbox.")
  public ScheduleView dismissSchedule(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") String id) {
    return schedules.dismiss(caller(context), team, id);
  }
}
