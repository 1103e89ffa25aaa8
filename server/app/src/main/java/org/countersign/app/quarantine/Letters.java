package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.handoff.OwnBriefs;
import org.countersign.app.memory.Pages;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.peer.Peer;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Makes an envelope of what a person has filled in. */
@Service
public final class Letters {
  private static final int LONGEST_FILE_NAME = 50;

  /** What a reply takes over from the envelope that it answers. */
  private record Earlier(StoredEnvelope stored, @Nullable String task, DataClass dataClass) {}

  private final Database database;
  private final Peers peers;
  private final Pages pages;
  private final StoredEnvelopes envelopes;
  private final EnvelopeViews views;
  private final Sending sending;
  private final OwnBriefs briefs;

  @Inject
  Letters(
      Database database,
      Peers peers,
      Pages pages,
      StoredEnvelopes envelopes,
      EnvelopeViews views,
      Sending sending,
      OwnBriefs briefs) {
    this.database = database;
    this.peers = peers;
    this.pages = pages;
    this.envelopes = envelopes;
    this.views = views;
    this.sending = sending;
    this.briefs = briefs;
  }

  public EnvelopeLine send(Caller caller, String teamName, Letter letter) {
    TeamId team = sending.requireSender(caller, teamName);
    Earlier earlier =
        given(letter.replyTo())
            .map(id -> database.call(caller.organisation(), tx -> earlier(tx, team, id)))
            .orElse(null);
    Peer peer =
        database.call(
            caller.organisation(), tx -> peers.require(tx, team, recipient(letter, earlier)));
    PageText page = given(letter.page()).map(id -> page(caller, teamName, id)).orElse(null);
    Sending.Outgoing outgoing =
        new Sending.Outgoing(
            peer.name(),
            page == null ? written(letter, earlier) : ofPage(letter, page, peer.dialect()),
            dataClass(letter, earlier, page),
            earlier == null ? null : earlier.stored().id(),
            Subject.TEAM);
    String base = given(letter.base()).orElse(null);
    if (outgoing.body() instanceof Body.Brief) {
      outgoing = briefs.complete(team, peer.dialect(), outgoing, base);
    } else if (base != null) {
      throw bad("Only a brief has a base.", "Say it in the text.");
    }
    StoredEnvelope sent = sending.send(caller, teamName, outgoing, letter.falseAlarm());
    return database.call(caller.organisation(), tx -> new EnvelopeNotes(tx, team).line(sent));
  }

  private Earlier earlier(Tx tx, TeamId team, String id) {
    StoredEnvelope stored = envelopes.get(tx, team, id);
    if (!EnvelopeViews.isAdmitted(stored)) {
      throw Refusal.refused(
          "envelope-not-applied",
          "The envelope %s is not applied.".formatted(stored.name()),
          "Apply it first, or decline it with a reason.");
    }
    return new Earlier(
        stored,
        stored.erased() ? null : views.content(tx, team, stored).part("task").orElse(null),
        new EnvelopeNotes(tx, team).classOfThread(stored));
  }

  private PageText page(Caller caller, String teamName, String id) {
    PageView page = pages.get(caller, teamName, id, null);
    Pages.requireOwn(page.id(), page.peer());
    if (page.content() == null || page.retired()) {
      throw bad("The page %s is retired or erased.".formatted(page.id()), "Choose another page.");
    }
    return page.content();
  }

  private static String recipient(Letter letter, @Nullable Earlier earlier) {
    Optional<String> named = given(letter.peer());
    if (earlier == null) {
      return named.orElseThrow(
          () -> bad("The envelope names no peer.", "`countersign peer list` shows all."));
    }
    String peer = earlier.stored().peer();
    if (!named.orElse(peer).equals(peer)) {
      throw bad(
          "A reply goes to the peer of its thread, which is %s.".formatted(peer),
          "Name no peer, or begin a new thread.");
    }
    return peer;
  }

  private static Body written(Letter letter, @Nullable Earlier earlier) {
    String text = TextFile.normalise(Objects.requireNonNullElse(letter.text(), "")).stripTrailing();
    if (text.isBlank()) {
      throw bad("The envelope has no text.", "Write one, or name a page.");
    }
    Kind kind = letter.kind() == null && earlier != null ? Kind.ANSWER : letter.kind();
    if ((given(letter.name()).isPresent() && kind != Kind.KNOWLEDGE)
        || (given(letter.options()).isPresent() && kind != Kind.QUESTION)) {
      throw bad(
          "Only knowledge has a name, and only a question has options.", "Say it in the text.");
    }
    Optional<String> task =
        given(letter.task()).or(() -> Optional.ofNullable(earlier).map(Earlier::task));
    return switch (kind) {
      case BRIEF ->
          new Body.Brief(task.orElse(""), Briefs.parse(text, "brief", ClassRules.ANY_TEAM).text());
      case QUESTION -> new Body.Question(task.orElse(""), text, given(letter.options()).orElse(""));
      case ANSWER -> new Body.Answer(task.orElse(null), requireFitsPage("answer", text));
      case KNOWLEDGE ->
          knowledge(
              given(letter.name())
                  .orElseThrow(
                      () -> bad("Knowledge needs a name.", "Give one such as orders-api.md.")),
              text);
      case null, default ->
          throw bad(
              "A person writes a brief, a question, an answer or knowledge.",
              "Name one of these kinds.");
    };
  }

  private static Body ofPage(Letter letter, PageText page, Dialect dialect) {
    if (given(letter.text()).isPresent()
        || (letter.kind() != null && letter.kind() != Kind.KNOWLEDGE)) {
      throw bad("A page is sent as knowledge, and as it is.", "Give either a page or a text.");
    }
    return knowledge(
        given(letter.name())
            .orElse(dialect == Dialect.WOUF ? fileName(page.title()) : page.title()),
        page.text());
  }

  private static Body knowledge(String name, String text) {
    return new Body.Knowledge(name, requireFitsPage(name, text));
  }

  /** The peer could only decline what does not. */
  private static String requireFitsPage(String title, String text) {
    var _ = PageText.typed(title, text, DataClass.INTERNAL, List.of());
    return text;
  }

  private static String fileName(String title) {
    String words =
        IndexTerms.plain(title.toLowerCase(Locale.ROOT))
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return words.substring(0, Math.min(words.length(), LONGEST_FILE_NAME)) + ".md";
  }

  /** Never below that of the page, of the thread, or the one that a brief names. */
  private static DataClass dataClass(
      Letter letter, @Nullable Earlier earlier, @Nullable PageText page) {
    Optional<DataClass> least =
        Stream.of(
                Optional.ofNullable(earlier).map(Earlier::dataClass),
                Optional.ofNullable(page).map(PageText::dataClass),
                given(letter.text())
                    .filter(_ -> letter.kind() == Kind.BRIEF)
                    .map(text ->
                        Briefs.parse(text, "brief", ClassRules.ANY_TEAM).choices().dataClass()))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder());
    // Only a page says how confidential all of the text is. New words are internal unless stated.
    DataClass usual = page == null ? DataClass.INTERNAL : page.dataClass();
    DataClass chosen =
        Objects.requireNonNullElse(
            letter.dataClass(), least.filter(each -> each.isAbove(usual)).orElse(usual));
    if (least.isPresent() && least.get().isAbove(chosen)) {
      throw Refusal.refused(
          "class-too-low",
          "What this sends or answers has the data class %s.".formatted(least.get().word()),
          "Give that class or a higher one.");
    }
    return chosen;
  }

  private static Optional<String> given(@Nullable String typed) {
    return Optional.ofNullable(typed).map(String::strip).filter(text -> !text.isEmpty());
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-letter", reason, remedy);
  }
}
