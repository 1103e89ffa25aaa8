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
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.backup.Backups;
import org.countersign.app.backup.Restores;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.backup.Restored;
import org.jspecify.annotations.Nullable;

/** The installation's backups, for its operator. */
@Service
@Path("backups")
@Produces(MediaType.APPLICATION_JSON)
public final class BackupResource {
  /** Without an id, all backups. */
  public record BackupChoice(@Nullable String id) {}

  /** Without a number, the settings give it. */
  public record Pruning(@Nullable Integer keep, @Nullable Boolean dryRun) {}

  /** The backups that went, or would. */
  public record Pruned(List<Backup> removed) {}

  /** The team holds the clearance for this backup. */
  public record RestoreWish(String team, String id, String sha256) {}

  /** The clearance that was spent. */
  public record RestoreLeave(String clearance) {}

  /** The team holds the clearance. */
  public record RestoreAcceptance(String team) {}

  private final Backups backups;
  private final Restores restores;

  @Inject
  BackupResource(Backups backups, Restores restores) {
    this.backups = backups;
    this.restores = restores;
  }

  @GET
  @Summary("The backups, their schedule, and the last restore with its gaps.")
  public BackupList listBackups(@Context SecurityContext context) {
    return backups.list(caller(context));
  }

  @POST
  @Summary("Makes a backup, and answers once it is on disk.")
  public Backup createBackup(@Context SecurityContext context) {
    return backups.create(caller(context));
  }

  @POST
  @Path("verify")
  @Summary("Reads one backup or all again, with their copies in the mirrors.")
  public BackupChecks verifyBackups(@Context SecurityContext context, BackupChoice body) {
    return backups.verify(caller(context), body.id());
  }

  @POST
  @Path("mirror")
  @Summary("Copies to each mirror the backups that it lacks, or holds damaged.")
  public BackupList mirrorBackups(@Context SecurityContext context) {
    return backups.mirror(caller(context));
  }

  @POST
  @Path("prune")
  @Summary("Removes the older backups. The newest always stays.")
  public Pruned pruneBackups(@Context SecurityContext context, Pruning body) {
    return new Pruned(
        backups.prune(caller(context), body.keep(), Boolean.TRUE.equals(body.dryRun())));
  }

  @POST
  @Path("restore/allow")
  @Summary(
      "Spends the clearance for a restore over this home, which `backup restore` then carries out.")
  public RestoreLeave allowRestore(@Context SecurityContext context, RestoreWish body) {
    return new RestoreLeave(restores.allow(caller(context), body.team(), body.id(), body.sha256()));
  }

  @POST
  @Path("restore/accept")
  @Summary("Spends the clearance for the restore that this installation came from.")
  public Restored acceptRestore(@Context SecurityContext context, RestoreAcceptance body) {
    return restores.accept(caller(context), body.team());
  }
}
