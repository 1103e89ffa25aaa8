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
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.ApiTokens;

/** Named API tokens. */
@Service
@Path("tokens")
@Produces(MediaType.APPLICATION_JSON)
public final class TokenResource {
  public record TokenList(List<ApiTokens.NamedToken> tokens) {}

  private final ApiTokens tokens;

  @Inject
  TokenResource(ApiTokens tokens) {
    this.tokens = tokens;
  }

  @GET
  @Summary("The caller's named tokens, or with all=true for an admin or auditor everybody's.")
  public TokenList listTokens(@Context SecurityContext context, @QueryParam("all") boolean all) {
    return new TokenList(tokens.list(caller(context), all));
  }

  @POST
  @Summary("Makes a named token. No route shows its secret again.")
  public ApiTokens.MadeToken createToken(
      @Context SecurityContext context, ApiTokens.TokenForm body) {
    return tokens.create(caller(context), body);
  }

  @POST
  @Path("{token}/revoke")
  @Summary("Ends a named token: the caller's own by name or id, or for an admin anybody's by id.")
  public ApiTokens.NamedToken revokeNamedToken(
      @Context SecurityContext context, @PathParam("token") String token) {
    return tokens.revoke(caller(context), token);
  }
}
