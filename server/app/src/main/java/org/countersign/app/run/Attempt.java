package org.countersign.app.run;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.flow.Flow;
import org.countersign.core.harness.Options;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Prompt;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.Role;

/** One bot's try at one step. */
public record Attempt(Cast cast, Pack pack, Prompt prompt, Flow.Asks asks) {
  /** The bot's own role, and those that the step has it take. */
  List<Role> roles() {
    return Stream.concat(
            Stream.of(cast.bot().role(), prompt.role()),
            Stream.ofNullable(prompt.step().advisesAs()))
        .toList();
  }

  Options options(Options.Conversation conversation) {
    BotSpec bot = cast.bot();
    return new Options(
        cast.effort(),
        Stream.concat(
                bot.handling().arguments().stream(),
                asks.arguments().getOrDefault(bot.harness(), List.of()).stream())
            .toList(),
        conversation,
        asks.backgroundTasks() || bot.handling().backgroundTasks());
  }
}
