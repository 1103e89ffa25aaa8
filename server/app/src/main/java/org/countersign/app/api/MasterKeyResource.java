package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.backup.KeyRotations;
import org.countersign.core.backup.MasterKeys;

/** The installation's wrapping keys, for its operator. No route gives one out. */
@Service
@Path("keys")
@Produces(MediaType.APPLICATION_JSON)
public final class MasterKeyResource {
  private final KeyRotations rotations;

  @Inject
  MasterKeyResource(KeyRotations rotations) {
    this.rotations = rotations;
  }

  @GET
  @Summary("The ids of the wrapping keys, and the tables that still need each.")
  public MasterKeys listMasterKeys(@Context SecurityContext context) {
    return rotations.list(caller(context));
  }

  @POST
  @Path("rotate")
  @Summary("Makes new wrapping keys, and wraps the stored secrets and the teams' keys anew.")
  public MasterKeys rotateMasterKeys(@Context SecurityContext context) {
    return rotations.rotate(caller(context));
  }
}
