package org.countersign.core.authority;

import java.util.Objects;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** A stop that nothing overrides until a person retracts it by its id. */
public record Halt(Step<Act.RaiseHalt> raised, @Nullable Step<Act.RetractHalt> retracted) {
  /** What a halt is raised on. */
  public enum Scope implements Named {
    TASK,
    BOT,
    REPOSITORY,
    TEAM,
    ORGANISATION
  }

  public String id() {
    return raised.act().id();
  }

  public Scope scope() {
    return raised.act().scope();
  }

  public @Nullable String target() {
    return raised.act().target();
  }

  public boolean isOpen() {
    return retracted == null;
  }

  /** Names ignore case in a team file, so a change of case must not slip a halt. */
  public boolean covers(Subject subject) {
    String target = Objects.requireNonNullElse(target(), "");
    return switch (scope()) {
      case ORGANISATION, TEAM -> true;
      case REPOSITORY -> target.equalsIgnoreCase(subject.repository());
      case TASK -> target.equalsIgnoreCase(subject.task());
      case BOT -> subject.bots().stream().anyMatch(target::equalsIgnoreCase);
    };
  }

  /** Such as "halt H-1a2b3c4d on the bot coder". */
  public String label() {
    return "halt %s on the %s%s"
        .formatted(id(), scope().word(), target() == null ? "" : " " + target());
  }

  public Refusal refusal() {
    return Refusal.refused(
        "halted",
        "The %s is open.".formatted(label()),
        "Nothing passes it until a person retracts it: `countersign halt retract %s`."
            .formatted(id()));
  }
}
