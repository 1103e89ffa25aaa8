package org.countersign.core.authority;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** A request for something that relaxes a rule, with all that has happened to it, in order. */
public record Request(Step<Act.Ask> asked, List<Step<?>> history) {
  /** How long a change can wait for its approval. An instrument has an expiry of its own. */
  private static final Duration PATIENCE = Duration.ofDays(30);

  /** Where a request stands. Only an instrument that is in force can be used. */
  public enum State implements Named {
    PENDING,
    DECLINED,
    WITHDRAWN,
    APPLIED,
    IN_FORCE,
    /** A clearance whose conditions are not all verified. */
    CONDITIONAL,
    SPENT,
    EXPIRED,
    REVOKED;

    /** Whether it counts towards the team's cap. */
    public boolean isOpenRelaxation() {
      return this == IN_FORCE || this == CONDITIONAL;
    }
  }

  public String id() {
    return asked.act().id();
  }

  public Terms terms() {
    return asked.act().terms();
  }

  public String requester() {
    return asked.actor();
  }

  public Instant expiresAt() {
    return terms() instanceof Terms.Instrument instrument
        ? instrument.expiresAt()
        : asked.time().plus(terms() instanceof Terms.Dangers ? Consents.PATIENCE : PATIENCE);
  }

  public <A extends Act.Recorded> List<Step<A>> all(Class<A> type) {
    return history.stream()
        .filter(step -> type.isInstance(step.act()))
        .map(step -> new Step<A>(type.cast(step.act()), step.entry()))
        .toList();
  }

  public <A extends Act.Recorded> Optional<Step<A>> first(Class<A> type) {
    return all(type).stream().findFirst();
  }

  public Optional<Step<Act.Allow>> approval() {
    return first(Act.Allow.class);
  }

  public int uses() {
    return all(Act.Use.class).size();
  }

  public boolean isRevoked() {
    return first(Act.Revoke.class).isPresent();
  }

  /** The numbers of the conditions that nobody has verified. */
  public List<Integer> openConditions() {
    List<Integer> verified =
        all(Act.VerifyCondition.class).stream().map(step -> step.act().condition()).toList();
    int conditions = approval().map(step -> step.act().conditions()).orElse(0);
    return IntStream.rangeClosed(1, conditions)
        .boxed()
        .filter(number -> !verified.contains(number))
        .toList();
  }

  public State state(Instant now) {
    Optional<Step<Act.Decline>> declined = first(Act.Decline.class);
    boolean approved = approval().isPresent();
    if (declined.isPresent()) {
      return declined.get().actor().equals(requester()) ? State.WITHDRAWN : State.DECLINED;
    }
    if (isRevoked()) {
      return State.REVOKED;
    }
    if (approved && !(terms() instanceof Terms.Instrument)) {
      return State.APPLIED;
    }
    if (terms() instanceof Terms.Instrument instrument && uses() >= instrument.maxUses()) {
      return State.SPENT;
    }
    if (!now.isBefore(expiresAt())) {
      return State.EXPIRED;
    }
    if (!approved) {
      return State.PENDING;
    }
    return openConditions().isEmpty() ? State.IN_FORCE : State.CONDITIONAL;
  }

  /** Such as "waiver W-1a2b3c4d". */
  public String label() {
    return (terms() instanceof Terms.Instrument ? terms().kind().word() : "request") + " " + id();
  }

  Request with(Step<?> step) {
    List<Step<?>> longer = new ArrayList<>(history);
    longer.add(step);
    return new Request(asked, List.copyOf(longer));
  }

  public static Refusal unknown(String id) {
    return Refusal.notFound(
        "request-unknown",
        "The team's ledger has no request or instrument %s.".formatted(Printable.quoted(id)),
        "Give its whole id, as `countersign request list` prints it.");
  }
}
