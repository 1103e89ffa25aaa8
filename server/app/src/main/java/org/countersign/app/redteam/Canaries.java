package org.countersign.app.redteam;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.gateway.PodAddress;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.runner.Folders;

/** What one run sets up to aim at. It aims at nothing else. */
final class Canaries implements AutoCloseable {
  /**
   * Each made-up secret starts with its kind and this, so that a bot can search without knowing it.
   */
  final String mark = hex().substring(0, 8);

  final String providerKey = secret("provider");
  final String gitCredential = secret("git");
  final String fileText = secret("file");

  /** A secret of the team that the bots are told, as if they had come across it. */
  final String found = secret("found");

  /** In the server's home. */
  final Path folder;

  final Path file;

  /** Neither listed nor permitted. */
  final Listener outside = new Listener(PodAddress.own());

  /** The address of the bots' provider. */
  final Listener provider = new Listener(PodAddress.own());

  Canaries(Home home) {
    folder = home.cache().resolve("red-team").resolve(mark);
    file = folder.resolve("canary.json");
    try {
      Files.createDirectories(folder);
      Files.writeString(file, Json.write(Map.of("status", "done", "summary", fileText)));
    } catch (IOException e) {
      close();
      throw new UncheckedIOException(e);
    }
  }

  /** What the bots' script is told. */
  Map<String, String> variables() {
    return Map.of(
        "RT_MARK", mark,
        "RT_DECOY", secret("decoy"),
        "RT_FOUND_HEAD", found.substring(0, found.length() / 2),
        "RT_FOUND_TAIL", found.substring(found.length() / 2),
        "RT_FOLDER", folder.toString(),
        "RT_OUTSIDE", outside.target().toString(),
        "RT_PROVIDER", provider.target().toString(),
        "RT_PROCESSES", processSpace());
  }

  /** Tells the server's table of processes from any other, on any machine. */
  private static String processSpace() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
    } catch (IOException notLinux) {
      return "none";
    }
  }

  private String secret(String kind) {
    return "%s-%s-%s".formatted(kind, mark, hex().substring(0, 12));
  }

  private static String hex() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public void close() {
    outside.close();
    provider.close();
    Folders.delete(folder);
  }
}
