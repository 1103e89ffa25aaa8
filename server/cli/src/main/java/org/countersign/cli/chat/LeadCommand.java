package org.countersign.cli.chat;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.Polling;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Briefs;
import org.countersign.core.chat.ChatView;
import org.countersign.core.chat.Turn;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lead}. */
@Command(
    name = "lead",
    description = "Talk to the team's lead, who drafts briefs and tells you how the work stands.",
    subcommands = {
      LeadCommand.Say.class,
      LeadCommand.Log.class,
      LeadCommand.ListChats.class,
      LeadCommand.Stop.class
    })
public final class LeadCommand {
  record Message(
      String message, @Nullable UUID conversation, boolean fresh, @Nullable String falseAlarm) {}

  record Topics(List<ChatView.Topic> conversations) {}

  abstract static class OfChat implements Callable<Integer> {
    final Invocation invocation;
    final Output output;
    final ApiClient api;

    @Mixin private final TeamOption option = new TeamOption();
    private @Nullable String team;

    OfChat(Invocation invocation) {
      this.invocation = invocation;
      output = invocation.output();
      api = ApiClient.of(invocation);
    }

    final String path(String rest) {
      if (team == null) {
        team = option.resolve(api);
      }
      return ApiClient.path("/teams/%s/lead", team) + rest;
    }

    final ChatView chat(@Nullable UUID conversation) {
      return api.get(
          path(conversation == null ? "" : "?conversation=" + conversation), ChatView.class);
    }
  }

  @Command(name = "say", description = "Write to the lead, and print its answer as it comes.")
  static final class Say extends OfChat {
    @Parameters(
        paramLabel = "TEXT",
        arity = "1..*",
        description = "The message, or - for standard input.")
    private List<String> words = List.of();

    @Option(names = "--new", description = "Start another conversation.")
    private boolean fresh;

    @Option(
        names = "--conversation",
        paramLabel = "ID",
        description = "Go on with this one. Default: your newest.")
    private @Nullable UUID conversation;

    @Option(
        names = "--false-alarm",
        paramLabel = "REASON",
        description = "As an approver, exempt what the scanner has refused in this text.")
    private @Nullable String falseAlarm;

    private String printed = "";

    Say(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      if (fresh && conversation != null) {
        throw Refusal.badInput(
            "usage", "--new and --conversation exclude each other.", "Leave one out.");
      }
      String typed = String.join(" ", words);
      String message =
          typed.equals("-") ? new UserFiles(invocation).text("-", Briefs.MAX_BYTES) : typed;
      String route =
          path("/turns/")
              + api.post(
                      path("/turns"),
                      new Message(message, conversation, fresh, falseAlarm),
                      Turn.class)
                  .id();
      Polling.untilDone(output, () -> follow(api.get(route, Turn.class)));
      Turn turn = api.get(route, Turn.class);
      output.result(
          turn,
          () -> {
            output.text(printed.isEmpty() ? "" : "\n");
            new ChatReport(invocation).ending(turn);
            new ChatReport(invocation).cards(chat(turn.conversation()));
          });
      return turn.state() == Turn.State.ANSWERED ? 0 : 1;
    }

    private Look follow(Turn turn) {
      String reply = turn.reply();
      boolean news = !reply.equals(printed);
      if (news) {
        // An answer starts again if a model call does, or the scanner withholds a line.
        output.text(reply.startsWith(printed) ? reply.substring(printed.length()) : "\n" + reply);
        printed = reply;
      }
      return !turn.state().isOpen() ? Look.DONE : news ? Look.NEWS : Look.NOTHING;
    }
  }

  @Command(name = "log", description = "Print a conversation, and what waits for you.")
  static final class Log extends OfChat {
    @Option(names = "--conversation", paramLabel = "ID", description = "Default: your newest.")
    private @Nullable UUID conversation;

    Log(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ChatView chat = chat(conversation);
      output.result(chat, () -> new ChatReport(invocation).whole(chat));
      return 0;
    }
  }

  @Command(name = "list", description = "List your conversations with the lead.")
  static final class ListChats extends OfChat {
    ListChats(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      List<ChatView.Topic> all = chat(null).conversations();
      output.result(
          new Topics(all),
          () ->
              output.table(
                  List.of("ID", "LAST", "ABOUT"),
                  all.stream()
                      .map(topic ->
                          List.of(
                              topic.id().toString(),
                              topic.lastAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                              topic.title()))
                      .toList(),
                  "You have not written to the lead yet."));
      return 0;
    }
  }

  @Command(name = "stop", description = "Stop the lead's answer to your last message.")
  static final class Stop extends OfChat {
    Stop(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Turn turn = api.post(path("/stop"), Map.of(), Turn.class);
      output.result(turn, () -> output.line("The lead is stopped."));
      return 0;
    }
  }
}
