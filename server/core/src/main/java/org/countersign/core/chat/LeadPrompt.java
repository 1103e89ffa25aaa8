package org.countersign.core.chat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.pack.Frame;
import org.countersign.core.pack.Frame.Rank;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Prompt;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;

/**
 * What the lead is told for one turn. It remembers nothing else.
 *
 * @param earlier the conversation's turns before this message, oldest first
 * @param cards what the person sees beside the messages
 */
public record LeadPrompt(
    TeamSpec team,
    DataClass receives,
    List<Turn> earlier,
    List<Card> cards,
    String message,
    Instant now) {
  /** Of the earlier turns, the newest that fit are told. */
  static final int MOST_REMEMBERED = 48_000;

  private static final String CHAT =
      """

      # The chat

      A person writes to you in the console. What you write is your answer: Markdown, and no JSON.
      Drafts, goals, the bots' questions, decisions and results appear to them as cards, where they
      confirm and answer. Point to a card, and do not repeat it. You run only when they write.
      """;

  public String whole(Pack pack) {
    StringBuilder text = new StringBuilder(Prompt.preamble(pack, team.rules(), Role.LEAD));
    text.append(CHAT).append("\n# The team\n\n").append(Frame.of(Rank.FACT, facts()));
    String remembered = remembered();
    if (!remembered.isEmpty()) {
      text.append("\n# The conversation so far\n").append(remembered);
    }
    if (!cards.isEmpty()) {
      text.append("\n# Their cards now\n\n").append(Frame.of(Rank.CONTENT, cardLines()));
    }
    return text.append("\n# Their message\n\n").append(Frame.of(Rank.ROLE, message)).toString();
  }

  private String facts() {
    return "Name: %s\nRepositories: %s\nBots: %s\nTime: %s"
        .formatted(
            team.name(),
            team.repositories().stream()
                .filter(each -> !DataClass.orDefault(each.dataClass()).isAbove(receives))
                .map(RepositorySpec::name)
                .collect(Collectors.joining(", ")),
            team.bots().stream()
                .map(bot -> "%s (%s)".formatted(bot.name(), bot.role().word()))
                .collect(Collectors.joining(", ")),
            now.truncatedTo(ChronoUnit.SECONDS));
  }

  /** Without their texts, which the tools give only within the lead's data class. */
  private String cardLines() {
    return cards.stream()
        .map(card ->
            "%s %s: %s".formatted(card.kind().word(), String.join(", ", card.ids()), card.state()))
        .collect(Collectors.joining("\n"));
  }

  private String remembered() {
    StringBuilder text = new StringBuilder();
    for (Turn turn : earlier.reversed()) {
      String told =
          "\nThey wrote:\n"
              + Frame.of(Rank.ROLE, turn.message())
              + (turn.state() == Turn.State.ANSWERED
                  ? "You answered:\n"
                  : "You were cut short after:\n")
              + Frame.of(Rank.CONTENT, turn.reply());
      if (text.length() + told.length() > MOST_REMEMBERED) {
        return "\nIts start is left out.\n" + text;
      }
      text.insert(0, told);
    }
    return text.toString();
  }
}
