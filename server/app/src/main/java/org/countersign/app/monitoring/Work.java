package org.countersign.app.monitoring;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.countersign.app.store.TeamId;
import org.countersign.core.ledger.Chains;
import org.jspecify.annotations.Nullable;

/**
 * What a thread works on, for its log records and its spans. A trace's id is that of the task, and
 * the span of a task or a run has an id that follows from its own. So replicas and the gateway add
 * to one trace without passing anything on.
 */
public final class Work {
  private static final ScopedValue<Work> CURRENT = ScopedValue.newInstance();
  private static final String TASK_CHAIN = Chains.task("");

  private final TeamId team;
  private final UUID owner;
  private final String span;
  private final String job;
  private final @Nullable UUID run;
  private volatile @Nullable String task;

  private Work(TeamId team, UUID owner, String span, String job, @Nullable UUID run) {
    this.job = job;
    this.team = team;
    this.owner = owner;
    this.span = span;
    this.run = run;
  }

  /** The task, check or lead's turn itself. */
  static Work of(TeamId team, UUID owner) {
    return new Work(team, owner, spanOf(owner), spanOf(owner), null);
  }

  public static Work ofRun(TeamId team, UUID owner, UUID run) {
    Work around = current(owner).orElseGet(() -> of(team, owner));
    Work work = new Work(team, owner, spanOf(run), around.job, run);
    work.task = around.task;
    return work;
  }

  /** A job of an owner, or a model call of a run. */
  Work part() {
    String id = spanOf(UUID.randomUUID());
    Work part = new Work(team, owner, id, run == null ? id : job, run);
    part.task = task;
    return part;
  }

  /** A job learns which task it serves only once it has claimed it. */
  public static void claimed(UUID owner, String chain) {
    current(owner).ifPresent(work -> work.in(chain));
  }

  Work in(String chain) {
    if (chain.startsWith(TASK_CHAIN)) {
      task = chain.substring(TASK_CHAIN.length());
    }
    return this;
  }

  public <T> T call(Supplier<T> work) {
    return ScopedValue.where(CURRENT, this).call(work::get);
  }

  /** For another thread, which then works on what this one does. */
  public static <T> Callable<T> carried(Supplier<T> work) {
    return current().<Callable<T>>map(same -> () -> same.call(work)).orElse(work::get);
  }

  static Optional<Work> current() {
    return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
  }

  static Optional<Work> current(UUID owner) {
    return current().filter(work -> work.owner.equals(owner));
  }

  String trace() {
    return owner.toString().replace("-", "");
  }

  String span() {
    return span;
  }

  /** The span of its job, or outside any job that of its owner. */
  String job() {
    return job;
  }

  Map<String, Object> ids() {
    Map<String, Object> ids = new LinkedHashMap<>();
    ids.put("organisation_id", team.organisation().toString());
    ids.put("team_id", team.team().toString());
    Optional.ofNullable(task).ifPresent(id -> ids.put("task", id));
    Optional.ofNullable(run).ifPresent(id -> ids.put("run", id.toString()));
    return ids;
  }

  private static String spanOf(UUID id) {
    return HexFormat.of().toHexDigits(id.getLeastSignificantBits());
  }
}
