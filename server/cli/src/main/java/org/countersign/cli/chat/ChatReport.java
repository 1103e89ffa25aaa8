package org.countersign.cli.chat;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;

/** Prints a chat for people. */
record ChatReport(Invocation invocation) {
  void whole(ChatView chat) {
    Output output = invocation.output();
    if (chat.turns().isEmpty()) {
      output.line(
          chat.lead() == null
              ? "The team has no lead. Add a bot with \"role: lead\" to the team file, and apply it."
              : "You have not written to the lead yet.");
    }
    for (Turn turn : chat.turns()) {
      said("You", turn.erased() ? "(erased)" : turn.message());
      said(turn.bot(), turn.reply());
      ending(turn);
    }
    cards(chat);
  }

  void ending(Turn turn) {
    if (turn.state() != Turn.State.ANSWERED) {
      invocation.output().line("[%s] %s".formatted(turn.state().word(), turn.reason()).strip());
    }
  }

  void cards(ChatView chat) {
    List<Card> open = chat.cards().stream().filter(Card::open).toList();
    invocation.output().section("Waiting for you", open.stream().map(ChatReport::line).toList());
    if (!open.isEmpty()) {
      invocation
          .output()
          .commands(
              open.stream()
                  .flatMap(ChatReport::next)
                  .distinct()
                  .map(words ->
                      invocation.command(words + " --team " + ShellWord.quote(chat.team())))
                  .toList());
    }
  }

  /** Indented, so that a bot's text cannot pass for a speaker's name. */
  private void said(String who, String text) {
    if (!text.isEmpty()) {
      invocation.output().text(who + ":\n  " + text.replace("\n", "\n  ") + "\n\n");
    }
  }

  private static String line(Card card) {
    return "%s (%s): %s"
        .formatted(
            String.join(", ", card.ids()),
            card.kind() == Card.Kind.TASK ? card.state() : card.kind().word(),
            card.kind() == Card.Kind.QUESTION || card.kind() == Card.Kind.DECISION
                ? card.text()
                : card.title());
  }

  private static Stream<String> next(Card card) {
    String pattern =
        switch (card.kind()) {
          case DRAFT -> "draft show %s";
          case GOAL -> "goal show %s";
          case QUESTION -> "task answer %s TEXT";
          case DECISION -> "decision show %s";
          case TASK -> "task show %s";
          case SCHEDULE -> "schedule list";
          case PAGE -> "page proposals";
        };
    return card.ids().stream().map(pattern::formatted);
  }
}
