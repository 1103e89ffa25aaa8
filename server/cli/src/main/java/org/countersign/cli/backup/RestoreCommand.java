package org.countersign.cli.backup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.embedded.EmbeddedServer;
import org.countersign.cli.embedded.HomeRestore;
import org.countersign.cli.embedded.LocalHome;
import org.countersign.cli.embedded.ServerStatus;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.backup.ArchiveReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code backup restore}. */
@Command(
    name = "restore",
    description =
        "Restore a backup into a new home, or with a clearance over this one. Every team comes back halted.")
final class RestoreCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "FILE", description = "The backup, whose name ends in .zip.age.")
  private String file = "";

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "The key that opens it. Default: the home's backup.key.")
  private @Nullable String key;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description =
          "A later checkpoint to measure the gap against, or a folder of them. Can be repeated.")
  private List<String> checkpoints = new ArrayList<>();

  @Mixin private final TeamOption team = new TeamOption();

  RestoreCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    Home home = LocalHome.of(invocation);
    Output output = invocation.output();
    if (key == null && !Files.exists(home.backupKey())) {
      throw Refusal.badInput(
          "usage",
          "This home has no key that opens backups.",
          "Name your copy of backup.key with --key.");
    }
    String keyFile = Objects.requireNonNullElse(key, home.backupKey().toString());
    List<Path> known = checkpoints.stream().map(invocation::resolve).toList();
    known.forEach(RestoreCommand::requireReadable);
    output.progress("Checking " + file);
    ArchiveReader.Whole backup = open(invocation, file, keyFile);
    HomeRestore.Unpacker unpacker = HomeRestore.ofBuild(invocation.environment());
    boolean embedded =
        HomeRestore.hasDatabase(home) || invocation.variable("COUNTERSIGN_DATABASE_URL").isEmpty();
    if (HomeRestore.hasDatabase(home)) {
      clear(home, backup);
      EmbeddedServer.stop(home, output::progress);
    }
    output.progress("Restoring into " + home.root());
    HomeRestore.Done done =
        HomeRestore.into(
            home,
            invocation.resolve(file),
            invocation.resolve(keyFile),
            known,
            embedded,
            unpacker,
            output::progress);
    output.result(
        done,
        () -> {
          BackupReport.restored(output, done.restored());
          if (done.replaced() != null) {
            output.line(
                "What it replaced is in %s. Delete that once you are sure."
                    .formatted(done.replaced()));
          }
          output.commands(
              List.of(
                  invocation.command(embedded ? "up" : "serve"),
                  invocation.command("backup list")));
        });
    return 0;
  }

  /** Reads the whole file, and so refuses one that is damaged. */
  static ArchiveReader.Whole open(Invocation invocation, String file, String key) {
    List<AgeIdentity> keys;
    try (InputStream in = Files.newInputStream(invocation.resolve(key))) {
      keys = ArchiveReader.keys(in.readNBytes(1 << 16), key);
    } catch (IOException e) {
      throw UserFiles.unreadable(key, e);
    }
    try {
      return ArchiveReader.check(() -> Files.newInputStream(invocation.resolve(file)), keys);
    } catch (IOException e) {
      throw UserFiles.unreadable(file, e);
    }
  }

  private static void requireReadable(Path path) {
    if (!Files.isReadable(path)) {
      throw UserFiles.unreadable(path.toString(), new NoSuchFileException(path.toString()));
    }
  }

  private void clear(Home home, ArchiveReader.Whole backup) {
    if (ServerStatus.of(home).state() != ServerStatus.State.RUNNING) {
      throw HomeRestore.notEmpty(home);
    }
    ApiClient api = ApiClient.of(invocation);
    var _ =
        api.post(
            "/backups/restore/allow",
            Map.of(
                "team", team.resolve(api), "id", backup.contents().id(), "sha256", backup.sha256()),
            JsonNode.class);
  }
}
