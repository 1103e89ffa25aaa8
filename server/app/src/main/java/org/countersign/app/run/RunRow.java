package org.countersign.app.run;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Casting.Cast;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** The record of a run. Only changed columns are written, so a log flush cannot undo a cancel. */
@Entity
@Table(name = "run")
@DynamicUpdate
public class RunRow {
  @Id private UUID id;

  @Column(updatable = false)
  private UUID teamId;

  @Column(updatable = false)
  private UUID ownerId;

  @Enumerated(EnumType.STRING)
  private RunView.Kind kind;

  private @Nullable String bot;
  private @Nullable String harness;
  private @Nullable String model;
  private String commitId;

  @Enumerated(EnumType.STRING)
  private RunView.Status status;

  private @Nullable Integer exitCode;
  private String detail;
  private String notes;
  private String hosts;
  private @Nullable String sandbox;
  private long tokens;
  private Instant startedAt;
  private @Nullable Instant endedAt;

  protected RunRow() {}

  RunRow(
      UUID id,
      Venue site,
      RunView.Kind kind,
      @Nullable Cast cast,
      List<String> notes,
      Instant now) {
    this.id = id;
    this.teamId = site.lease().team().team();
    this.ownerId = site.lease().owner();
    this.kind = kind;
    if (cast != null) {
      this.bot = cast.bot().name();
      this.harness = cast.bot().harness().word();
      this.model = cast.model();
    }
    this.commitId = site.commit().hex();
    this.status = RunView.Status.RUNNING;
    this.detail = "";
    this.notes = Json.write(notes);
    this.hosts = "[]";
    this.startedAt = now;
  }

  UUID owner() {
    return ownerId;
  }

  UUID team() {
    return teamId;
  }

  RunRow in(Confinement given) {
    sandbox = Json.write(given);
    return this;
  }

  void meter(List<RunView.Host> asked, long used) {
    hosts = Json.write(asked);
    tokens = used;
  }

  void end(RunView.Status ending, @Nullable Integer code, String why, Instant now) {
    status = ending;
    exitCode = code;
    detail = why;
    endedAt = now;
  }

  RunView view() {
    return new RunView(
        id,
        kind,
        bot,
        harness,
        model,
        new CommitId(commitId),
        status,
        exitCode,
        detail,
        List.of(Json.read(notes, String[].class)),
        List.of(Json.read(hosts, RunView.Host[].class)),
        tokens,
        startedAt,
        endedAt,
        sandbox == null ? null : Json.read(sandbox, Confinement.class));
  }
}
