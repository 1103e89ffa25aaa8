package org.countersign.app.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.team.Harness;

/**
 * The untested releases that the operator has accepted. They are files, out of the database's
 * reach.
 */
record Acceptances(Path folder) {
  private static final String SUFFIX = ".accepted";

  /** Who accepted it, as the ledger names a person. */
  Optional<String> of(Harness harness, String version) {
    try {
      return Optional.of(Files.readString(file(harness, version)).strip());
    } catch (NoSuchFileException none) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> versions(Harness harness) {
    String prefix = harness.word() + "-";
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.startsWith(prefix) && name.endsWith(SUFFIX))
          .map(name -> name.substring(prefix.length(), name.length() - SUFFIX.length()))
          .sorted()
          .toList();
    } catch (NoSuchFileException none) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(Harness harness, String version, String actor) {
    try {
      Files.writeString(file(harness, version), actor + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void remove(Harness harness, String version) {
    try {
      Files.deleteIfExists(file(harness, version));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(Harness harness, String version) {
    return folder.resolve(harness.word() + "-" + Harnesses.checkedVersion(version) + SUFFIX);
  }
}
