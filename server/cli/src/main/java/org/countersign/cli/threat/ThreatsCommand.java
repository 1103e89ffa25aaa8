package org.countersign.cli.threat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.threat.BundlePart;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code threats}. */
@Command(
    name = "threats",
    description = "Keep the feeds of known vulnerabilities and malware.",
    subcommands = {
      ThreatsCommand.Status.class,
      ThreatsCommand.On.class,
      ThreatsCommand.Off.class,
      ThreatsCommand.Change.class,
      ThreatsCommand.Refresh.class,
      ThreatsCommand.Key.class,
      BundleCommand.class,
      ThreatsCommand.Trust.class,
      ThreatsCommand.Distrust.class,
      ThreatsCommand.Import.class
    })
public final class ThreatsCommand {
  private static final String PATH = "/threats";

  private static int change(Invocation invocation, ThreatChange change) {
    ThreatReport.print(
        invocation.output(), ApiClient.of(invocation).put(PATH, change, ThreatView.class));
    return 0;
  }

  @Command(
      name = "status",
      description =
          "Print each feed's state and age. Exits 1 if it is on and checks cannot rest on it.")
  record Status(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      ThreatView view = ApiClient.of(invocation).get(PATH, ThreatView.class);
      ThreatReport.print(invocation.output(), view);
      return view.problem() == null ? 0 : 1;
    }
  }

  @Command(
      name = "on",
      description = "Turn it on. The server then fetches the feeds every six hours.")
  static final class On implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--bundles", description = "Call no feed, and take only imported bundles.")
    private boolean bundles;

    @Mixin private SourceOptions sources = new SourceOptions();

    On(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return change(
          invocation,
          sources.change(bundles ? ThreatSettings.Mode.BUNDLES : ThreatSettings.Mode.FETCH));
    }
  }

  @Command(
      name = "off",
      description = "Turn it off, on record. New dependencies are then not checked.")
  record Off(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return change(invocation, ThreatChange.of(ThreatSettings.Mode.OFF));
    }
  }

  @Command(name = "set", description = "Change settings. The others stay as they are.")
  static final class Change implements Callable<Integer> {
    private final Invocation invocation;

    @Mixin private SourceOptions sources = new SourceOptions();

    Change(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return change(invocation, sources.change(null));
    }
  }

  @Command(name = "refresh", description = "Fetch each feed now.")
  static final class Refresh implements Callable<Integer> {
    private final Invocation invocation;

    @Option(names = "--wait", description = "Follow it to its end, and exit 1 if a feed failed.")
    private boolean follow;

    Refresh(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
      ApiClient api = ApiClient.of(invocation);
      ThreatView view = api.post(PATH + "/refresh", Map.of(), ThreatView.class);
      for (String shown = "";
          follow && view.feeds().stream().anyMatch(ThreatView.FeedLine::busy);
          view = api.get(PATH, ThreatView.class)) {
        String progress = ThreatReport.progress(view);
        if (!progress.isEmpty() && !progress.equals(shown)) {
          invocation.output().progress(progress);
        }
        shown = progress;
        Thread.sleep(Duration.ofSeconds(1));
      }
      ThreatReport.print(invocation.output(), view);
      return follow && view.feeds().stream().anyMatch(line -> line.failure() != null) ? 1 : 0;
    }
  }

  @Command(
      name = "key",
      description = "Print the public half of a key for bundles. Needs no server.")
  static final class Key implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "FILE",
        description = "The key. It is made if the file does not exist.")
    private String file = "";

    Key(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      String key = BundleKey.of(invocation, file).verifierKey().toString();
      invocation.output().result(Map.of("key", key), () -> invocation.output().line(key));
      return 0;
    }
  }

  @Command(name = "trust", description = "Accept the bundles that a key signs.")
  static final class Trust implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "KEY", description = "The line that `threats key` prints.")
    private String key = "";

    Trust(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return change(invocation, ThreatChange.ofKeys(List.of(key), List.of()));
    }
  }

  @Command(
      name = "distrust",
      description = "Stop trusting a key, and drop the snapshots that it signed.")
  static final class Distrust implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "KEY", description = "The key, or its id of eight digits.")
    private String key = "";

    Distrust(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return change(invocation, ThreatChange.ofKeys(List.of(), List.of(key)));
    }
  }

  @Command(
      name = "import",
      description = "Import a bundle. Exits 1 if checks cannot rest on the result.")
  static final class Import implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private final Invocation invocation;

    @Parameters(paramLabel = "FILE", description = "What `threats bundle` wrote.")
    private String file = "";

    Import(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      UUID upload = UUID.randomUUID();
      try (InputStream in = new UserFiles(invocation).open(file)) {
        byte[] part = in.readNBytes(BundlePart.BYTES);
        for (int position = 0; part.length > 0; position++) {
          api.post(
              PATH + "/parts",
              new BundlePart(upload, position, Base64.getEncoder().encodeToString(part)),
              JsonNode.class);
          part = in.readNBytes(BundlePart.BYTES);
        }
      } catch (IOException e) {
        throw UserFiles.unreadable(file, e);
      }
      ThreatView view =
          api.withTimeout(PATIENCE)
              .post(PATH + "/import", Map.of("upload", upload), ThreatView.class);
      ThreatReport.print(invocation.output(), view);
      return view.problem() == null ? 0 : 1;
    }
  }
}
