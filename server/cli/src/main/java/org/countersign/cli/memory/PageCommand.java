package org.countersign.cli.memory;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.memory.PageText;
import org.countersign.core.memory.PageView;
import org.countersign.core.memory.Proposed;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code page}. */
@Command(
    name = "page",
    description = "Keep knowledge pages, and decide on what bots propose to remember.",
    subcommands = {
      PageCommand.ListPages.class,
      PageCommand.Show.class,
      PageCommand.History.class,
      PageCommand.Add.class,
      PageCommand.Save.class,
      PageCommand.Retire.class,
      PageCommand.ListProposals.class,
      PageCommand.Confirm.class,
      PageCommand.Decline.class
    })
public final class PageCommand {
  @Command(name = "list", description = "List the knowledge pages.")
  static final class ListPages extends OfMemory {
    @Option(names = "--all", description = "The retired ones too.")
    private boolean all;

    ListPages(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      PageView.Lines list = api.get(path("/pages?all=%s", all), PageView.Lines.class);
      output.result(
          list,
          () ->
              output.table(
                  List.of("ID", "CLASS", "CHANGED", "TITLE"),
                  list.pages().stream()
                      .map(page ->
                          List.of(
                              page.id() + from(page.peer()),
                              page.dataClass().word(),
                              second(page.changedAt()),
                              page.title() + (page.retired() ? " (retired)" : "")))
                      .toList(),
                  "The team has no page yet."));
      return 0;
    }
  }

  @Command(
      name = "show",
      description = "Print a page's text. Its title and version go to standard error.")
  static final class Show extends OfMemory {
    @Parameters(index = "0", paramLabel = "ID", description = "The page's id, such as K-2.")
    private String id = "";

    @Option(names = "--at", paramLabel = "VERSION", description = "As this version has it.")
    private @Nullable Integer version;

    @Option(
        names = "--marked",
        description = "For a version that collided: joined with the current one, with marks.")
    private boolean marked;

    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      PageView page =
          api.get(
              version == null
                  ? path("/pages/%s", id.strip())
                  : path("/pages/%s?version=%s", id.strip(), version),
              PageView.class);
      PageText content = page.content();
      output.result(
          page,
          () -> {
            output.progress(
                "%s, version %d: %s"
                    .formatted(
                        page.id() + from(page.peer()),
                        page.version(),
                        content == null ? "(erased)" : content.title()));
            if (content != null) {
              output.exactUnlessTerminal(
                  (marked && page.marked() != null ? page.marked() : content.text()) + "\n",
                  invocation.terminals());
            }
          });
      return 0;
    }
  }

  @Command(name = "history", description = "List a page's versions.")
  static final class History extends OfMemory {
    @Parameters(index = "0", paramLabel = "ID", description = "The page's id, such as K-2.")
    private String id = "";

    History(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      PageView page = api.get(path("/pages/%s", id.strip()), PageView.class);
      output.result(
          page,
          () ->
              output.table(
                  List.of("VERSION", "CHANGE", "BY", "AT", "ENTRY"),
                  page.history().stream()
                      .map(each ->
                          List.of(
                              Integer.toString(each.version()),
                              each.change().word(),
                              each.by(),
                              second(each.at()),
                              Long.toString(each.entry())))
                      .toList(),
                  ""));
      return 0;
    }
  }

  @Command(name = "add", description = "Make a page of a file. It needs --title.")
  static final class Add extends OfMemory {
    @Parameters(paramLabel = "FILE", description = "Its text, or - for standard input.")
    private String file = "";

    @Mixin private final EditOptions options = new EditOptions();

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return saved(api.post(path("/pages"), options.edit(invocation, file, null), PageView.class));
    }
  }

  @Command(
      name = "save",
      description = "Save an edit. It is joined with those that others have made since.")
  static final class Save extends OfMemory {
    @Parameters(index = "0", paramLabel = "ID", description = "The page's id, such as K-2.")
    private String id = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "Its new text, or - for standard input.")
    private @Nullable String file;

    @Option(
        names = "--base",
        required = true,
        paramLabel = "VERSION",
        description = "The version that you began with.")
    private int base;

    @Mixin private final EditOptions options = new EditOptions();

    Save(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return saved(
          api.put(
              path("/pages/%s", id.strip()), options.edit(invocation, file, base), PageView.class));
    }
  }

  @Command(name = "retire", description = "Take a page out of search and of the bots' extracts.")
  static final class Retire extends OfMemory {
    @Parameters(index = "0", paramLabel = "ID", description = "The page's id, such as K-2.")
    private String id = "";

    Retire(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      PageView page = api.post(path("/pages/%s/retire", id.strip()), Map.of(), PageView.class);
      output.result(
          page, () -> output.line("Retired %s. Saving it brings it back.".formatted(page.id())));
      return 0;
    }
  }

  @Command(name = "proposals", description = "Print what bots have proposed to remember.")
  static final class ListProposals extends OfMemory {

    ListProposals(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Proposed.Waiting waiting = api.get(path("/memory/proposals"), Proposed.Waiting.class);
      output.result(
          waiting,
          () -> {
            for (Proposed each : waiting.proposals()) {
              output.line(
                  "%s (%s): %s"
                      .formatted(
                          each.id(),
                          Stream.of(each.bot(), each.task(), each.content().dataClass().word())
                              .filter(Objects::nonNull)
                              .collect(Collectors.joining(", ")),
                          each.content().title()));
              each.content().text().lines().forEach(line -> output.line("    " + line));
              output.section("Paths", each.content().paths());
              output.section("Flags", each.flags());
            }
            if (waiting.proposals().isEmpty()) {
              output.line("No proposal waits.");
            }
          });
      return 0;
    }
  }

  @Command(
      name = "confirm",
      description = "Make a page of a proposal, as it is or with your changes.")
  static final class Confirm extends OfMemory {
    @Parameters(
        index = "0",
        paramLabel = "ID",
        description = "The proposal's id, such as M-1a2b3c4d.")
    private String id = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "Its new text, or - for standard input.")
    private @Nullable String file;

    @Mixin private final EditOptions options = new EditOptions();

    Confirm(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return saved(
          api.post(
              path("/memory/proposals/%s/confirm", id.strip()),
              options.edit(invocation, file, null),
              PageView.class));
    }
  }

  @Command(name = "decline", description = "Delete a proposal.")
  static final class Decline extends OfMemory {
    @Parameters(
        index = "0",
        paramLabel = "ID",
        description = "The proposal's id, such as M-1a2b3c4d.")
    private String id = "";

    Decline(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Proposed declined =
          api.post(path("/memory/proposals/%s/decline", id.strip()), Map.of(), Proposed.class);
      output.result(declined, () -> output.line("Declined %s.".formatted(declined.id())));
      return 0;
    }
  }
}
