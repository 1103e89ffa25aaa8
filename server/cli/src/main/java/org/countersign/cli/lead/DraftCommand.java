package org.countersign.cli.lead;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.lead.DraftView;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code draft}. */
@Command(
    name = "draft",
    description = "Edit, confirm or drop the briefs that the lead or an issue has drafted.",
    subcommands = {
      DraftCommand.ListDrafts.class,
      DraftCommand.Show.class,
      DraftCommand.Add.class,
      DraftCommand.Edit.class,
      DraftCommand.Confirm.class,
      DraftCommand.Drop.class
    })
public final class DraftCommand {
  record Drafts(List<DraftView> drafts) {}

  @Command(name = "list", description = "List the open drafts, newest first.")
  static final class ListDrafts extends OfTeam {
    @Option(names = "--all", description = "Also those that were confirmed or dropped.")
    private boolean all;

    ListDrafts(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Drafts list = api.get(path("/drafts?all=%s", all), Drafts.class);
      output.result(
          list,
          () ->
              output.table(
                  List.of("ID", "STATE", "FOR", "TASK", "OBJECTIVE"),
                  list.drafts().stream()
                      .map(draft ->
                          List.of(
                              draft.id(),
                              draft.state().word(),
                              Objects.requireNonNullElse(draft.issue(), draft.person()),
                              Objects.toString(draft.task(), ""),
                              Printable.clip(draft.objective(), 80)))
                      .toList(),
                  "There is no draft."));
      return 0;
    }
  }

  /** A command that answers with one draft. */
  abstract static class Printing extends OfTeam {
    Printing(Invocation invocation) {
      super(invocation);
    }

    final int print(DraftView draft) {
      output.result(
          draft,
          () -> {
            output.line(
                "%s, revision %d: %s %s"
                    .formatted(
                        draft.id(),
                        draft.revision(),
                        draft.state().word(),
                        Objects.toString(draft.task(), ""))
                    .strip());
            if (draft.state() == DraftView.State.OPEN) {
              output.text("\n" + draft.brief().strip() + "\n");
              output.commands(
                  List.of(
                      command(
                          "draft confirm %s --revision %d"
                              .formatted(ShellWord.quote(draft.id()), draft.revision())),
                      command("draft drop " + ShellWord.quote(draft.id()))));
            }
          });
      return 0;
    }

    final String read(String file) {
      String text = new UserFiles(invocation).text(file, Briefs.MAX_BYTES);
      Briefs.parse(text, UserFiles.label(file), ClassRules.ANY_TEAM);
      return text;
    }
  }

  /** A command about a draft that exists. */
  abstract static class OfDraft extends Printing {
    @Parameters(index = "0", paramLabel = "ID", description = "The draft, such as D-3.")
    private String id = "";

    OfDraft(Invocation invocation) {
      super(invocation);
    }

    final String route(String rest) {
      return path("/drafts/%s", id.strip()) + rest;
    }
  }

  /** {@code --revision}. */
  static final class Revision {
    @Option(
        names = "--revision",
        paramLabel = "N",
        description = "Refuse if the draft has been edited since this revision.")
    private @Nullable Integer revision;

    Map<String, Object> with(Map<String, Object> body) {
      Map<String, Object> all = new HashMap<>(body);
      if (revision != null) {
        all.put("revision", revision);
      }
      return all;
    }
  }

  @Command(name = "show", description = "Show a draft in full.")
  static final class Show extends OfDraft {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.get(route(""), DraftView.class));
    }
  }

  @Command(name = "add", description = "Keep a brief as a draft.")
  static final class Add extends Printing {
    @Parameters(paramLabel = "BRIEF", description = "The brief's file, or - for standard input.")
    private String file = "";

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String brief = read(file);
      return print(api.post(path("/drafts"), Map.of("brief", brief), DraftView.class));
    }
  }

  @Command(name = "edit", description = "Replace an open draft's brief.")
  static final class Edit extends OfDraft {
    @Parameters(
        index = "1",
        paramLabel = "BRIEF",
        description = "The brief's file, or - for standard input.")
    private String file = "";

    @Mixin private final Revision revision = new Revision();

    Edit(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String brief = read(file);
      return print(api.put(route(""), revision.with(Map.of("brief", brief)), DraftView.class));
    }
  }

  @Command(name = "confirm", description = "Submit a draft as your task.")
  static final class Confirm extends OfDraft {
    @Mixin private final Revision revision = new Revision();

    Confirm(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      TaskView task = api.post(route("/confirm"), revision.with(Map.of()), TaskView.class);
      output.result(
          task,
          () -> {
            output.line("Submitted %s.".formatted(task.id()));
            output.commands(List.of(command("task wait " + ShellWord.quote(task.id()))));
          });
      return 0;
    }
  }

  @Command(name = "drop", description = "End a draft, and delete its text.")
  static final class Drop extends OfDraft {
    Drop(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.post(route("/drop"), Map.of(), DraftView.class));
    }
  }
}
