package org.countersign.cli.threat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.Scratch;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.threat.Bundle;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.FeedFetch;
import org.countersign.core.threat.PackedSnapshot;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatSettings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code threats bundle}. */
@Command(
    name = "bundle",
    description = "Fetch the feeds, and write a signed bundle. Needs no server.")
final class BundleCommand implements Callable<Integer> {
  private static final int REPORT_EVERY = 20_000;

  private final Invocation invocation;

  @Option(
      names = "--key",
      required = true,
      paramLabel = "FILE",
      description = "The key to sign with. It is made if the file does not exist.")
  private String keyFile = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The bundle. One that is there is brought up to date by increments.")
  private String out = "";

  @Mixin private SourceOptions sources = new SourceOptions();

  private record Made(String key, List<Snapshot> snapshots, Map<String, String> failures) {}

  BundleCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ThreatSettings settings = sources.change(null).applyTo(ThreatSettings.OFF);
    OwnTransport transport =
        new OwnTransport(CompanyNetwork.of(invocation.home(), Files::readAllBytes));
    SigningKey key = BundleKey.of(invocation, keyFile);
    Bundle earlier = earlier(key.verifierKey());
    List<PackedSnapshot> snapshots = new ArrayList<>();
    Map<String, String> failures = new LinkedHashMap<>();
    Path target = invocation.resolve(out);
    // First, so that a wrong folder does not cost the whole fetch.
    try (Scratch draft =
        new Scratch(
            Files.createTempFile(
                Objects.requireNonNull(target.getParent()),
                ".threats-",
                ".tmp",
                PosixFilePermissions.asFileAttribute(
                    PosixFilePermissions.fromString("rw-r--r--"))))) {
      for (Feed feed : settings.feeds()) {
        Optional<PackedSnapshot> before = earlier.of(feed);
        try {
          snapshots.add(fetch(transport, feed, settings.addressOf(feed.source()), before));
        } catch (Refusal failure) {
          failures.put(feed.word(), failure.getMessage());
          before.ifPresent(snapshots::add);
        }
      }
      if (failures.size() == settings.feeds().size()) {
        throw Refusal.unavailable(
            "feed-unreachable",
            "No feed could be fetched, and nothing was written.",
            failures.values().iterator().next());
      }
      Bundle.write(snapshots, key, Files.newOutputStream(draft.path()));
      Files.move(draft.path(), target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw UserFiles.unwritable(out, e);
    }
    print(
        new Made(
            key.verifierKey().toString(),
            snapshots.stream().map(PackedSnapshot::snapshot).toList(),
            failures));
    return failures.isEmpty() ? 0 : 1;
  }

  private PackedSnapshot fetch(
      OwnTransport transport, Feed feed, String address, Optional<PackedSnapshot> before) {
    Output output = invocation.output();
    output.progress("Fetching %s from %s".formatted(feed.title(), address));
    return PackedSnapshot.of(
        new FeedFetch(
            feed,
            transport.fetcher(address),
            address,
            before.map(PackedSnapshot::snapshot).orElse(null),
            transport.now(),
            rows -> {
              if (rows % REPORT_EVERY == 0) {
                output.progress("  %d records".formatted(rows));
              }
            }),
        before.orElse(null));
  }

  private Bundle earlier(VerifierKey key) {
    try (InputStream in = Files.newInputStream(invocation.resolve(out))) {
      return Bundle.read(in, List.of(key));
    } catch (NoSuchFileException e) {
      return new Bundle(key, List.of());
    } catch (IOException e) {
      throw UserFiles.unreadable(out, e);
    } catch (Refusal foreign) {
      throw Refusal.badInput(
          "file-exists",
          "%s is not a whole bundle of this key, and was left as it is.".formatted(out),
          "Remove it, or name another file.");
    }
  }

  private void print(Made made) {
    Output output = invocation.output();
    output.result(
        made,
        () -> {
          output.table(
              List.of("FEED", "FETCHED", "RECORDS"),
              made.snapshots().stream()
                  .map(one ->
                      List.of(
                          one.feed().word(),
                          one.time().truncatedTo(ChronoUnit.SECONDS).toString(),
                          Long.toString(one.records())))
                  .toList(),
              "");
          output.section(
              "Not fetched, so left out or as old as before",
              made.failures().entrySet().stream()
                  .map(failure -> failure.getKey() + ": " + failure.getValue())
                  .toList());
          output.commands(
              List.of(
                  "countersign threats trust " + made.key(),
                  "countersign threats import " + ShellWord.quote(out)));
        });
  }
}
