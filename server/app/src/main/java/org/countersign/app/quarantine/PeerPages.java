package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.memory.Pages;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.countersign.core.memory.PageText;
import org.countersign.core.quarantine.Content;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** Applies knowledge and answers. Each becomes a page that is marked as the peer's. */
@Service
final class PeerPages implements Applier {
  /** With these a WOUF decision says who it binds, and what is to be done. */
  private static final Pattern ORDERS = Pattern.compile("(?m)^  (Authority|Next):.*\\n?");

  private final Pages pages;

  @Inject
  PeerPages(Pages pages) {
    this.pages = pages;
  }

  @Override
  public boolean takes(Header header) {
    return header.kind() == Kind.KNOWLEDGE || header.kind() == Kind.ANSWER;
  }

  @Override
  public List<String> effects(Tx tx, TeamId team, Held held) {
    PageText page = page(tx, team, held);
    String peer = held.peer().name();
    List<String> effects = new ArrayList<>();
    effects.add(
        replaced(tx, team, held, page)
            .map(id ->
                "It becomes the next version of the page %s, which %s has sent before."
                    .formatted(id, peer))
            .orElse(
                "It becomes a new page, marked as from %s. No page of your own changes."
                    .formatted(peer)));
    effects.add(
        "Search finds the page, with the data class %s.".formatted(page.dataClass().word()));
    effects.add("Bots may be given it, as data. No reviewer or security bot is.");
    if (held.envelope().kind() == Kind.ANSWER) {
      effects.add("It binds nobody here: it settles no decision, and answers no task.");
      if (held.envelope().dialect() == Dialect.WOUF) {
        effects.add("Its lines Authority and Next are left out.");
      }
    }
    return effects;
  }

  @Override
  public Prepared prepare(Caller caller, String teamName, Held held, @Nullable String falseAlarm) {
    return team -> {
      PageText page = page(team.tx(), team.id(), held);
      return pages
          .receive(
              team,
              caller,
              held.peer().name(),
              held.stored().name(),
              page,
              replaced(team.tx(), team.id(), held, page).orElse(null))
          .id();
    };
  }

  private Optional<String> replaced(Tx tx, TeamId team, Held held, PageText page) {
    Optional<String> earlier =
        held.envelope().kind() == Kind.KNOWLEDGE
            ? pages.ofPeer(tx, team, held.peer().name(), page.title())
            : Optional.empty();
    if (earlier.isPresent()
        && new EnvelopeNotes(tx, team).isOvertaken(held.stored(), earlier.get())) {
      throw Refusal.refused(
          "envelope-outdated",
          "The page %s already has a text that the peer sent later.".formatted(earlier.get()),
          "Decline this one.");
    }
    return earlier;
  }

  /** It holds what the person was shown, and names no paths, which would bring it to every task. */
  private static PageText page(Tx tx, TeamId team, Held held) {
    // A reply may repeat what it answers, and WOUF cannot say how confidential that is.
    DataClass dataClass =
        Collections.max(
            List.of(
                held.envelope().dataClass(),
                new EnvelopeNotes(tx, team).classOfThread(held.stored())));
    Content content = Content.of(held.envelope().body());
    String text = Content.shown(content.part("text").orElse(""));
    if (held.envelope().body() instanceof Body.Knowledge knowledge) {
      return PageText.typed(Content.shown(knowledge.name()), text, dataClass, List.of());
    }
    return PageText.typed(
        held.stored().name() + ": " + content.subject(),
        held.envelope().dialect() == Dialect.WOUF ? ORDERS.matcher(text).replaceAll("") : text,
        dataClass,
        List.of());
  }
}
