package org.countersign.cli.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.ledger.Downloaded;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileHistory;
import org.countersign.core.file.FileList;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilePreview;
import org.countersign.core.file.FilesStored;
import org.countersign.core.file.NewFile;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code file}. */
@Command(
    name = "file",
    description = "Upload, read and download the files that the server keeps for a team.",
    subcommands = {
      FileCommand.Upload.class,
      FileCommand.ListAll.class,
      FileCommand.Show.class,
      FileCommand.Download.class,
      FileCommand.History.class,
      FileCommand.Remove.class
    })
public final class FileCommand {
  abstract static class InRepository implements Callable<Integer> {
    final Invocation invocation;
    final Output output;
    final ApiClient api;

    @Option(
        names = "--repository",
        paramLabel = "NAME",
        description = "If the server keeps several.")
    @Nullable String repository;

    @Mixin final TeamOption team = new TeamOption();

    InRepository(Invocation invocation) {
      this.invocation = invocation;
      output = invocation.output();
      api = ApiClient.of(invocation);
    }

    String files() {
      return ApiClient.path("/teams/%s/files", team.resolve(api));
    }

    String query(@Nullable String commit, @Nullable String path) {
      return "?"
          + parameter("repository", repository)
          + parameter("commit", commit)
          + parameter("path", path);
    }

    int report(FilesStored stored, String done) {
      output.result(
          stored,
          () -> {
            stored.paths().forEach(path -> output.line(done + " " + path));
            output.line(
                "Commit %s, ledger entry %d.".formatted(stored.commit().shortId(), stored.entry()));
            output.section("Remarks", stored.remarks());
          });
      return 0;
    }

    private static String parameter(String name, @Nullable String value) {
      return value == null ? "" : ApiClient.path("&" + name + "=%s", value);
    }
  }

  @Command(name = "upload", description = "Add files, as one signed commit.")
  static final class Upload extends InRepository {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Up to 20 MiB each.")
    private List<String> paths = new ArrayList<>();

    @Option(names = "--to", paramLabel = "FOLDER", description = "Where they go. Default: the top.")
    private String folder = "";

    @Option(names = "--replace", description = "Replace files of the same name.")
    private boolean replace;

    @Option(
        names = "--false-alarm",
        paramLabel = "REASON",
        description = "As an approver, exempt what the scanner has refused in them.")
    private @Nullable String falseAlarm;

    Upload(Invocation invocation) {
      super(invocation);
    }

    private record Sending(
        List<NewFile> files,
        @Nullable String repository,
        boolean replace,
        @Nullable String falseAlarm) {}

    @Override
    public Integer call() {
      return report(
          new SentFiles(invocation, api, team.resolve(api))
              .use(
                  paths,
                  name -> FileNames.path(FileNames.in(folder, name)),
                  sent ->
                      api.post(
                          files(),
                          new Sending(sent, repository, replace, falseAlarm),
                          FilesStored.class)),
          "Uploaded");
    }
  }

  @Command(name = "list", description = "List the files.")
  static final class ListAll extends InRepository {
    @Option(names = "--commit", paramLabel = "SHA", description = "As they were then.")
    private @Nullable String commit;

    ListAll(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      FileList list = api.get(files() + query(commit, null), FileList.class);
      List<List<String>> rows =
          list.files().stream()
              .map(file -> List.of(file.path(), Sizes.rounded(file.bytes())))
              .toList();
      output.result(list, () -> output.table(List.of("PATH", "SIZE"), rows, "There are no files."));
      return 0;
    }
  }

  abstract static class OfVersion extends InRepository {
    @Option(names = "--commit", paramLabel = "SHA", description = "As it was then.")
    @Nullable String commit;

    @Option(names = "--task", paramLabel = "ID", description = "As this task has changed it.")
    @Nullable String task;

    OfVersion(Invocation invocation) {
      super(invocation);
    }

    @Override
    String files() {
      return task == null
          ? super.files()
          : ApiClient.path("/teams/%s/tasks/%s/files", team.resolve(api), task);
    }
  }

  @Command(name = "show", description = "Print a file that is text.")
  static final class Show extends OfVersion {
    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      FilePreview preview = api.get(files() + "/preview" + query(commit, path), FilePreview.class);
      output.result(
          preview,
          () -> {
            output.text(Objects.requireNonNullElse(preview.text(), ""));
            if (preview.text() == null || preview.cut()) {
              output.progress(
                  "%s cannot be shown whole here. Use `countersign file download`."
                      .formatted(path));
            }
          });
      return 0;
    }
  }

  @Command(name = "download", description = "Save a file, or all as a ZIP archive.")
  static final class Download extends OfVersion {
    @Parameters(paramLabel = "PATH", arity = "0..1", description = "The file. Default: all.")
    private @Nullable String path;

    @Option(
        names = "--out",
        paramLabel = "FILE",
        required = true,
        description = "Where to write it.")
    private String out = "";

    Download(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      if (path == null && task != null) {
        throw Refusal.badInput(
            "usage", "With --task, name one file.", "`countersign task diff` lists them.");
      }
      Downloaded.save(
          invocation,
          api,
          files() + (path == null ? "/zip" : "/content") + query(commit, path),
          out);
      return 0;
    }
  }

  @Command(name = "history", description = "List uploads, removals and merges, newest first.")
  static final class History extends InRepository {
    @Parameters(paramLabel = "PATH", arity = "0..1", description = "Only those of this file.")
    private @Nullable String path;

    History(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String route = files() + "/history" + query(null, path);
      FileHistory page = api.get(route, FileHistory.class);
      List<FileHistory.Version> versions = new ArrayList<>(page.versions());
      while (page.next() != null) {
        page = api.get(route + "&before=" + page.next(), FileHistory.class);
        versions.addAll(page.versions());
      }
      output.result(
          new FileHistory(versions, null),
          () ->
              output.table(
                  List.of("COMMIT", "TIME", "BY", "CHANGES"),
                  versions.stream().map(History::row).toList(),
                  "There is no history."));
      return 0;
    }

    private static List<String> row(FileHistory.Version version) {
      return List.of(
          version.commit().hex(),
          version.at().toString(),
          Objects.requireNonNullElse(version.person(), String.valueOf(version.task())),
          version.changes().stream()
              .map(each -> each.change().word() + " " + each.path())
              .collect(Collectors.joining(", ")));
    }
  }

  @Command(name = "remove", description = "Remove a file. It stays in the history.")
  static final class Remove extends InRepository {
    @Parameters(paramLabel = "PATH", description = "The file.")
    private String path = "";

    Remove(Invocation invocation) {
      super(invocation);
    }

    private record Removal(String path, @Nullable String repository) {}

    @Override
    public Integer call() {
      return report(
          api.post(files() + "/remove", new Removal(path, repository), FilesStored.class),
          "Removed");
    }
  }
}
