package org.countersign.app.erasure;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Lockouts;
import org.countersign.app.chat.ChatTexts;
import org.countersign.app.decision.DecisionRows;
import org.countersign.app.goal.Goals;
import org.countersign.app.imports.ImportEntries;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.memory.Pages;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.people.People;
import org.countersign.app.people.Roles;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.quarantine.EnvelopeContents;
import org.countersign.app.records.PersonalData;
import org.countersign.app.store.Tx;
import org.countersign.app.task.TaskCopies;
import org.countersign.app.task.Tasks;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Subject;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;

/** Works out what erasing a target would take away. */
@Service
final class Plans {
  private static final Pattern TARGET =
      Pattern.compile("(?is)(entry|task|goal|page|person|chat|envelope|import)/(.+)");
  private static final String COPIES =
      "The attachments, logs, findings, summaries and stored commits of %s. It cannot be retried or show its diff afterwards.";
  private static final String ENTRIES =
      "The entries themselves, with their times, actors, commit ids and other values.";
  private static final String IN_GIT =
      "Commits on the remote, in a repository that the server keeps, and in its cache. Their subject is the start of the brief's objective.";
  private static final String GIVEN =
      "The prompts and conversations of the tasks whose bots were given it from the team's memory.";
  private static final String REPEATED =
      "What bots that were given it have repeated in their own work.";
  private static final String IN_CHATS =
      "What the lead has said of it in a chat. Erase that as chat/NAME.";
  private static final String HANDED_OUT = "Backups, and files that were downloaded.";

  private final Ledger ledger;
  private final TaskCopies copies;
  private final Goals goals;
  private final Operators operators;
  private final Pages pages;
  private final StoredEnvelopes envelopes;

  @Inject
  Plans(
      Ledger ledger,
      Goals goals,
      TaskCopies copies,
      Operators operators,
      Pages pages,
      StoredEnvelopes envelopes) {
    this.envelopes = envelopes;
    this.ledger = ledger;
    this.copies = copies;
    this.goals = goals;
    this.operators = operators;
    this.pages = pages;
  }

  Plan of(LockedTeam team, Caller caller, String typed) {
    Matcher target = TARGET.matcher(typed.strip());
    if (!target.matches()) {
      throw badTarget(typed);
    }
    String name = target.group(2);
    return switch (target.group(1).toLowerCase(Locale.ROOT)) {
      case "task" -> task(team, Tasks.nameOf(team.tx(), team.id(), name));
      case "page" -> page(team, pages.chainOf(team, name));
      case "import" ->
          imported(team, new ImportEntries(ledger, team.tx(), team.id()).chainOf(name));
      case "goal" -> goal(team, goals.requireEnded(team, name));
      case "person" -> person(team, caller, name);
      case "chat" -> chat(team, name);
      case "envelope" -> envelope(team, envelopes.get(team.tx(), team.id(), name));
      default -> {
        if (!name.matches("[0-9]{1,18}")) {
          throw badTarget(typed);
        }
        yield entry(team, Long.parseLong(name));
      }
    };
  }

  private Plan entry(LockedTeam team, long index) {
    String chain = team.ledger().chainOf(index).orElseThrow(() -> noEntry(index));
    List<RecordedEntry> all = ledger.chain(team.tx(), team.id(), chain);
    RecordedEntry entry =
        all.stream()
            .filter(each -> each.index() == index)
            .findFirst()
            .orElseThrow(() -> noEntry(index));
    if (entry.texts().isEmpty()) {
      throw nothing("Entry " + index);
    }
    String target = "entry/" + index;
    String texts =
        "The texts of entry %d: %s."
            .formatted(index, String.join(", ", new TreeSet<>(entry.texts().keySet())));
    String others = "The texts of other entries, even if they say the same.";
    if (chain.startsWith(Chains.goal(""))) {
      var _ = goals.requireEnded(team, chain.substring(Chains.goal("").length()));
    }
    if (!chain.startsWith(Chains.task(""))) {
      return new Plan(
          target,
          chain,
          Subject.TEAM,
          List.of(entry),
          List.of(texts),
          List.of(ENTRIES, others, HANDED_OUT),
          () -> pages.followErasure(team, chain));
    }
    String task = chain.substring(Chains.task("").length());
    boolean isBrief = index == all.getFirst().index();
    return new Plan(
        target,
        chain,
        copies.requireEnded(team, task),
        List.of(entry),
        List.of(texts, COPIES.formatted(task)),
        List.of(ENTRIES, others, IN_GIT, HANDED_OUT),
        () -> copies.erase(team, task, isBrief));
  }

  private Plan task(LockedTeam team, String task) {
    Subject subject = copies.requireEnded(team, task);
    String chain = Chains.task(task);
    List<RecordedEntry> entries =
        ledger.chain(team.tx(), team.id(), chain).stream()
            .filter(entry -> !entry.texts().isEmpty())
            .toList();
    if (entries.isEmpty() && !copies.remain(team, task)) {
      throw nothing(task);
    }
    return new Plan(
        "task/" + task,
        chain,
        subject,
        entries,
        List.of(
            "The brief of %s, and the texts of %d of its entries.".formatted(task, entries.size()),
            COPIES.formatted(task),
            GIVEN),
        Stream.concat(
                advice(team, task),
                Stream.of(
                    ENTRIES,
                    "Pages that were confirmed from its proposals.",
                    REPEATED,
                    IN_CHATS,
                    "The reasons of halts and requests about it, which are entries of their own.",
                    IN_GIT,
                    HANDED_OUT))
            .toList(),
        () -> copies.erase(team, task, true));
  }

  /** The server wrote these briefs, so whoever erases may not know of them. */
  private static Stream<String> advice(LockedTeam team, String task) {
    List<String> tasks =
        new DecisionRows(team.tx(), team.id())
            .ofTask(task).stream()
                .flatMap(decision -> Stream.ofNullable(decision.adviceTask()))
                .toList();
    return tasks.isEmpty()
        ? Stream.empty()
        : Stream.of(
            "The decide bot's tasks, which quote its brief: %s. Erase each of them too."
                .formatted(String.join(", ", tasks)));
  }

  private Plan page(LockedTeam team, String chain) {
    String page = chain.substring(chain.indexOf(':') + 1);
    List<RecordedEntry> entries =
        ledger.chain(team.tx(), team.id(), chain).stream()
            .filter(entry -> !entry.texts().isEmpty())
            .toList();
    if (entries.isEmpty()) {
      throw nothing(page);
    }
    return new Plan(
        "page/" + page,
        chain,
        Subject.TEAM,
        entries,
        List.of("The texts of all versions of %s.".formatted(page), GIVEN),
        List.of(ENTRIES, REPEATED, IN_CHATS, HANDED_OUT),
        () -> pages.followErasure(team, chain));
  }

  private Plan imported(LockedTeam team, String chain) {
    String id = chain.substring(chain.indexOf(':') + 1);
    List<RecordedEntry> entries =
        ledger.chain(team.tx(), team.id(), chain).stream()
            .filter(entry -> !entry.texts().isEmpty())
            .toList();
    if (entries.isEmpty()) {
      throw nothing(id);
    }
    return new Plan(
        "import/" + id,
        chain,
        Subject.TEAM,
        entries,
        List.of("The history and the report of %s.".formatted(id)),
        List.of(ENTRIES, "The drafts, pages, schedules and halts that came of it.", HANDED_OUT),
        () -> {});
  }

  private Plan goal(LockedTeam team, String goal) {
    List<RecordedEntry> entries =
        ledger.chain(team.tx(), team.id(), Chains.goal(goal)).stream()
            .filter(entry -> !entry.texts().isEmpty())
            .toList();
    if (entries.isEmpty()) {
      throw nothing(goal);
    }
    return new Plan(
        "goal/" + goal,
        Chains.goal(goal),
        Subject.TEAM,
        entries,
        List.of("The text of %s, its plans and its report.".formatted(goal)),
        List.of(
            ENTRIES,
            "Its tasks, whose briefs quote it. Erase each of them too.",
            IN_CHATS,
            HANDED_OUT),
        () -> {});
  }

  private Plan envelope(LockedTeam team, StoredEnvelope stored) {
    EnvelopeContents.requireErasable(stored);
    if (stored.erased() && stored.remark() == null) {
      throw nothing(stored.name());
    }
    return new Plan(
        "envelope/" + stored.name(),
        stored.chain(),
        Subject.TEAM,
        ledger.chain(team.tx(), team.id(), stored.chain()).stream()
            .filter(entry -> !entry.texts().isEmpty())
            .toList(),
        List.of("The content of %s, and the reason on its receipt.".formatted(stored.name())),
        List.of(
            ENTRIES,
            "The page or task that it came from or has made. Erase that too.",
            "The peer's copy, and the one in a git mailbox.",
            HANDED_OUT),
        () -> EnvelopeContents.erase(team.tx(), stored.key()));
  }

  private static Plan chat(LockedTeam team, String name) {
    People.Person person = People.named(team.tx(), name);
    if (ChatTexts.count(team.tx(), team.id(), person.id()) == 0) {
      throw nothing("The chat");
    }
    return new Plan(
        "chat/" + person.id(),
        Chains.AUTHORITY,
        Subject.TEAM,
        List.of(),
        List.of(
            "All that %s and the team's lead have written to each other, with the prompts and logs of its runs."
                .formatted(Printable.quoted(person.name()))),
        List.of(ENTRIES, "The drafts, goals and tasks that came of it.", HANDED_OUT),
        () -> ChatTexts.eraseOf(team.tx(), team.id(), person.id()));
  }

  /** A person is the organisation's, so no team may erase one by itself. */
  private Plan person(LockedTeam team, Caller caller, String name) {
    Tx tx = team.tx();
    Roles.requireAdmin(tx, caller);
    People.Person person = People.named(tx, name);
    if (person.operator()) {
      operators.require(tx, caller);
    }
    People.requireErasable(tx, person);
    Lockouts.requireSpare(tx, team.decisions(), person.id());
    return new Plan(
        "person/" + person.id(),
        Chains.AUTHORITY,
        Subject.TEAM,
        List.of(),
        List.of(
            "The name %s, in every team.".formatted(Printable.quoted(person.name())),
            "Their tokens, links and console sessions. They are disabled for good.",
            "Their chats with the lead of every team."),
        List.of(
            "Their id, roles and public SSH keys, in the entries that name them.",
            "Their id in the read record, until its retention period ends.",
            "Texts that they wrote, or that mention them. Erase those by entry or by task.",
            HANDED_OUT),
        () -> {
          People.erase(tx, person.id());
          PersonalData.erase(tx, person.id());
        });
  }

  private static Refusal badTarget(String typed) {
    return Refusal.badInput(
        "bad-target",
        "%s is nothing that can be erased.".formatted(Printable.quoted(typed)),
        "Name an entry, a task, a person or their chat, as in entry/17, task/T-3, person/NAME or chat/NAME.");
  }

  private static Refusal noEntry(long index) {
    return Refusal.notFound(
        "entry-unknown",
        "The ledger has no entry %d.".formatted(index),
        "`countersign ledger list` shows the newest.");
  }

  private static Refusal nothing(String what) {
    return Refusal.refused(
        "nothing-to-erase",
        what + " has no text, or it has been erased already.",
        "`countersign ledger list WORD` finds the entries that hold a word.");
  }
}
