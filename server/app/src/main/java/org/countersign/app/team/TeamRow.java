package org.countersign.app.team;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.countersign.core.Json;
import org.countersign.core.team.TeamSpec;

/** A team as it is stored. It changes only under the team's lock. */
@Entity
@Table(name = "team")
public class TeamRow {
  @Id private UUID id;
  private String name;
  private String definition;
  private String policy;
  private int tasksSubmitted;

  @Column(updatable = false)
  private Instant createdAt;

  protected TeamRow() {}

  TeamRow(String definition, TeamSpec policy, Instant createdAt) {
    this.id = UUID.randomUUID();
    this.name = policy.name();
    this.definition = definition;
    this.policy = Json.write(policy);
    this.createdAt = createdAt;
  }

  UUID id() {
    return id;
  }

  public String definition() {
    return definition;
  }

  public String name() {
    return name;
  }

  public TeamSpec policy() {
    return Json.read(policy, TeamSpec.class);
  }

  public int nextTaskNumber() {
    return ++tasksSubmitted;
  }

  void redefine(String newDefinition, TeamSpec newPolicy) {
    definition = newDefinition;
    policy = Json.write(newPolicy);
  }
}
