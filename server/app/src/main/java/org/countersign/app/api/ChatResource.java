package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.chat.Chats;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.countersign.core.task.LogPage;
import org.jspecify.annotations.Nullable;

/** The caller's own chat with the team's lead. */
@Service
@Path("teams/{team}/lead")
@Produces(MediaType.APPLICATION_JSON)
public final class ChatResource {
  private final Chats chats;

  @Inject
  ChatResource(Chats chats) {
    this.chats = chats;
  }

  @GET
  @Summary("One of your conversations with the lead, with its cards: by default the newest.")
  public ChatView getChat(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @QueryParam("conversation") @Nullable UUID conversation) {
    return chats.get(caller(context), team, conversation);
  }

  @POST
  @Path("turns")
  @Summary("Writes to the lead, which starts its run.")
  public Turn tellLead(
      @Context SecurityContext context, @PathParam("team") String team, Chats.ChatMessage body) {
    return chats.say(caller(context), team, body);
  }

  @GET
  @Path("turns/{id}")
  @Summary("One of your turns, with as much of the answer as is written.")
  public Turn getTurn(
      @Context SecurityContext context, @PathParam("team") String team, @PathParam("id") UUID id) {
    return chats.turn(caller(context), team, id);
  }

  @GET
  @Path("turns/{id}/logs")
  @Summary("The output of the turn's run after a position.")
  public LogPage getTurnLogs(
      @Context SecurityContext context,
      @PathParam("team") String team,
      @PathParam("id") UUID id,
      @QueryParam("after") long after) {
    return chats.logs(caller(context), team, id, after);
  }

  @POST
  @Path("stop")
  @Summary("Stops the lead's answer to your last message.")
  public Turn stopLead(@Context SecurityContext context, @PathParam("team") String team) {
    return chats.stop(caller(context), team);
  }
}
