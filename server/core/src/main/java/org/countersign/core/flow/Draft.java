package org.countersign.core.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Waived;
import org.countersign.core.outage.Outage;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.Flag;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The next {@link Progress} while the interpreter works it out. It never leaves one call. */
final class Draft {
  private static final int MOST_FLAGS = 200;
  private static final int LONGEST_NOTE = 20_000;

  TaskState state;
  String step;
  String reason;
  CommitId base;
  @Nullable CommitId head;
  @Nullable String worker;
  @Nullable String summary;
  @Nullable GateResult gate;
  List<String> findings;
  List<String> conflicts;
  int approvals;
  int misses;
  Progress.@Nullable Merge authorised;
  @Nullable Delivery delivery;
  Progress.@Nullable Held held;
  @Nullable Unmet unmet;
  List<Waived> waivers;

  /** It lasts only through the events that set it again. */
  @Nullable Outage outage;

  boolean strong;
  SecurityCase security;
  @Nullable String awaitedRequest;
  Map<String, Boolean> switches;
  boolean usedUp;
  @Nullable String unmetAt;
  final List<String> joined;
  private final List<FlowView.Note> notes;
  final Progress before;
  final List<Review> reviews;
  final List<String> instructions;
  final Map<String, Integer> loops;
  private final List<Flag> flags;
  private final List<Command> commands = new ArrayList<>();

  Draft(Progress from) {
    before = from;
    Route route = from.routeOrNone();
    switches = route.switches();
    usedUp = route.usedUp();
    unmetAt = route.unmetAt();
    joined = new ArrayList<>(route.joined());
    notes = new ArrayList<>(route.notes());
    strong = from.strong();
    security = Objects.requireNonNullElse(from.security(), SecurityCase.NONE);
    awaitedRequest = from.awaitedRequest();
    state = from.state();
    step = from.step();
    reason = from.reason();
    base = from.base();
    head = from.head();
    worker = from.worker();
    summary = from.summary();
    gate = from.gate();
    findings = from.findings();
    conflicts = from.conflicts();
    approvals = from.counts().approvals();
    misses = from.counts().misses();
    authorised = from.authorised();
    delivery = from.delivery();
    held = from.held();
    unmet = from.unmet();
    waivers = from.waivers();
    reviews = new ArrayList<>(from.reviews());
    instructions = new ArrayList<>(from.instructions());
    loops = new TreeMap<>(from.counts().loops());
    flags = new ArrayList<>(from.flags());
  }

  CommitId requireHead() {
    return Objects.requireNonNull(head, "This step needs a commit.");
  }

  void goTo(String id) {
    step = id;
    joined.clear();
  }

  void freshRounds() {
    loops.clear();
    usedUp = false;
    misses = 0;
  }

  /** In place of that step's last. */
  void note(String id, String bot, String text) {
    notes.removeIf(note -> note.step().equals(id));
    notes.add(
        new FlowView.Note(id, bot, head == null ? base : head, Printable.clip(text, LONGEST_NOTE)));
  }

  /** Keeps the newest flags; the ledger has them all. */
  void flag(String bot, List<String> texts) {
    for (String text : texts) {
      Flag flag = new Flag(bot, text);
      if (!flags.contains(flag)) {
        flags.add(flag);
      }
    }
    flags.subList(0, Math.max(0, flags.size() - MOST_FLAGS)).clear();
    if (!texts.isEmpty()) {
      append("flags", Map.of("bot", bot), Map.of("flags", String.join("\n", texts)));
    }
  }

  void append(String kind, Map<String, ?> data, Map<String, String> texts) {
    commands.add(
        new Command.Append(kind, Collections.unmodifiableMap(new LinkedHashMap<>(data)), texts));
  }

  void appendAs(String bot, String kind, Map<String, Object> data, Map<String, String> texts) {
    commands.add(new Command.AppendAs(bot, new Command.Append(kind, data, texts)));
  }

  void command(Command command) {
    commands.add(command);
  }

  Transition finish() {
    SecurityCase called = gate == null ? security.uncalled() : security;
    Route route = new Route(switches, notes, joined, usedUp, unmet == null ? null : unmetAt);
    return new Transition(
        new Progress(
            state,
            step,
            reason,
            base,
            head,
            worker,
            summary,
            List.copyOf(flags),
            gate,
            List.copyOf(reviews),
            List.copyOf(instructions),
            List.copyOf(findings),
            List.copyOf(conflicts),
            new Progress.Counts(Map.copyOf(loops), approvals, misses),
            authorised,
            delivery,
            held,
            unmet,
            waivers,
            outage,
            strong,
            state == TaskState.BLOCKED || held != null ? awaitedRequest : null,
            called.equals(SecurityCase.NONE) ? null : called,
            route.equals(Route.NONE) ? null : route),
        List.copyOf(commands));
  }
}
