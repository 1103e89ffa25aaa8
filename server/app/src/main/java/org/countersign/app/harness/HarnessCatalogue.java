package org.countersign.app.harness;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.team.Harness;
import org.countersign.core.text.Printable;

/** The harnesses that are programs of their own, and whether this installation has them. */
@Service
public final class HarnessCatalogue {
  private static final List<Harness> INSTALLABLE = List.of(Harness.CLAUDE, Harness.CODEX);

  /** One harness, at the version that is pinned. */
  public record Entry(String name, String version, boolean installed) {}

  private final HarnessInstaller installer;
  private final Database database;
  private final Operators operators;

  @Inject
  HarnessCatalogue(HarnessInstaller installer, Database database, Operators operators) {
    this.installer = installer;
    this.database = database;
    this.operators = operators;
  }

  public List<Entry> list() {
    return INSTALLABLE.stream().map(this::entry).toList();
  }

  public Entry install(Caller caller, String name) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    Harness harness =
        Named.parse(Harness.class, name)
            .filter(INSTALLABLE::contains)
            .orElseThrow(() ->
                Refusal.notFound(
                    "harness-unknown",
                    "There is no harness '%s' to install.".formatted(Printable.clip(name, 80)),
                    "See `countersign harness list`."));
    installer.install(harness);
    return entry(harness);
  }

  /** The folder that a run of this harness needs, if it needs one. */
  public Optional<Path> require(Harness harness) {
    if (!INSTALLABLE.contains(harness)) {
      return Optional.empty();
    }
    Optional<Path> folder = installer.installed(harness);
    if (folder.isEmpty()) {
      throw Refusal.refused(
          "harness-missing",
          "The %s CLI is not installed.".formatted(harness.word()),
          "Install it with `countersign harness install %s`.".formatted(harness.word()));
    }
    return folder;
  }

  private Entry entry(Harness harness) {
    return new Entry(
        harness.word(), installer.version(harness), installer.installed(harness).isPresent());
  }
}
